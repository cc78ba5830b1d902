import { valueType } from '../../../kettle/field-setting.js';
import {
  derived,
  flag,
  group,
  integer,
  list,
  noEffect,
  text,
  type Settings,
} from '../../../kettle/settings.js';
import type { Layout } from '../../../rows/layout.js';
import type { Script } from '../../../scripting/rhino/script.js';
import type { LayoutContext } from '../../../transformation/declaration.js';
import { createDefaultField } from '../../../values/defaults.js';

const [TRANSFORM, START, END] = [0, 1, 2];

const tabs = group({
  single: text('script'),
  tabs: list(
    'jsScripts/jsScript',
    group({
      role: integer('jsScript_type', -1),
      name: text('jsScript_name'),
      text: text('jsScript_script'),
    }),
  ),
});

export const SETTINGS = {
  compatible: flag('compatible', true),
  scripts: derived(tabs, ({ single, tabs }) => {
    const all = single === '' ? tabs : [{ role: TRANSFORM, name: 'ScriptValue', text: single }];
    const inRole = (role: number): Script =>
      all.findLast((tab) => tab.role === role) ?? { name: '', text: '' };
    return { all, running: [START, TRANSFORM, END].map(inRole) };
  }),
  results: list(
    'fields/field',
    group({
      name: text('name'),
      rename: text('rename'),
      type: valueType('type'),
      length: integer('length', -1),
      precision: integer('precision', -1),
      replaces: flag('replace'),
    }),
  ),
  tuning: noEffect('optimizationLevel'),
};

export type ScriptSettings = Settings<typeof SETTINGS>;
type Result = ScriptSettings['results'][number];

export function replacedIndex({ name, rename }: Result, input: Layout): number {
  return input.indexOf(name) < 0 && rename !== '' ? input.require(rename) : input.require(name);
}

export function outputFields({
  settings,
  input,
  name: origin,
}: LayoutContext<ScriptSettings>): Layout {
  let layout = input;
  for (const result of settings.results.filter(({ name }) => name !== '')) {
    const { type, length, precision } = result;
    if (result.replaces) {
      const index = replacedIndex(result, layout);
      const changes = { type, length, precision, origin, lazy: undefined };
      layout = layout.replace(index, { ...layout.fields[index], ...changes });
    } else {
      const formats = { length, precision, origin };
      layout = layout.append([createDefaultField(result.rename || result.name, type, formats)]);
    }
  }
  return layout;
}
