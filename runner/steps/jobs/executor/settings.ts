import { fieldSetting } from '../../../kettle/field-setting.js';
import { expanded, expandedInteger, flag, group, list, text } from '../../../kettle/settings.js';
import type { Settings } from '../../../kettle/settings.js';

/** The fields of a row of execution results: tag, type and length. */
export const OUTCOME_FIELDS = [
  ['time', 'Integer', 15],
  ['result', 'Boolean', -1],
  ['errors', 'Integer', 9],
  ['lines_read', 'Integer', 9],
  ['lines_written', 'Integer', 9],
  ['lines_input', 'Integer', 9],
  ['lines_output', 'Integer', 9],
  ['lines_rejected', 'Integer', 9],
  ['lines_updated', 'Integer', 9],
  ['lines_deleted', 'Integer', 9],
  ['files_retrieved', 'Integer', 9],
  ['exit_status', 'Integer', 3],
  ['log_text', 'String', -1],
  ['log_channelid', 'String', 50],
] as const;

/** What TransExecutor and JobExecutor have in common. */
export const EXECUTOR_SETTINGS = {
  groupSize: expandedInteger('group_size', -1),
  groupField: expanded('group_field'),
  groupMilliseconds: expandedInteger('group_time', -1),
  parameters: list(
    'parameters/variablemapping',
    group({ name: text('variable'), field: text('field'), value: expanded('input') }),
  ),
  inherits: flag('parameters/inherit_all_vars'),
  outcomeTarget: text('execution_result_target_step'),
  outcomeNames: group(
    Object.fromEntries(OUTCOME_FIELDS.map(([tag]) => [tag, text(`execution_${tag}_field`)])),
  ),
  rowsTarget: text('result_rows_target_step'),
  rowFields: list('result_rows_field', fieldSetting()),
  filesTarget: text('result_files_target_step'),
  fileField: text('result_files_file_name_field'),
};

export type ExecutorSettings = Settings<typeof EXECUTOR_SETTINGS>;
