import { valueType } from '../../../kettle/field-setting.js';
import {
  choice,
  flag,
  group,
  integer,
  list,
  noEffect,
  text,
  type Settings,
} from '../../../kettle/settings.js';

const taggedStep = group({
  tag: text('step_tag'),
  name: text('step_name'),
  note: noEffect('step_description'),
});

export const SETTINGS = {
  classes: list(
    'definitions/definition',
    group({
      isMain: choice('class_type', { TRANSFORM_CLASS: true, NORMAL_CLASS: false }, false),
      name: text('class_name'),
      text: text('class_source'),
    }),
  ),
  fields: list(
    'fields/field',
    group({
      name: text('field_name'),
      type: valueType('field_type'),
      length: integer('field_length', -1),
      precision: integer('field_precision', -1),
    }),
  ),
  clearsFields: flag('clear_result_fields', true),
  infoSteps: list('info_steps/info_step', taggedStep),
  targetSteps: list('target_steps/target_step', taggedStep),
  parameters: list(
    'usage_parameters/usage_parameter',
    group({
      tag: text('parameter_tag'),
      value: text('parameter_value'),
      note: noEffect('parameter_description'),
    }),
  ),
};

export type ClassSettings = Settings<typeof SETTINGS>;
