import type { Entry } from '../../job/entry.js';
import { fieldAsText, rowAt, rowsAsText } from '../../job/result-rows.js';
import { derived, expanded, flag, group, list, noEffect, text } from '../../kettle/settings.js';
import type { Setting, Settings } from '../../kettle/settings.js';
import type { StoredRows } from '../../rows/stored-rows.js';
import { logFile } from './log-file.js';

const MOST_ARGUMENTS = 20;

/** `argument0`, `argument1` and so on, up to the first that is empty. */
export const listedArguments: Setting<string[]> = derived(
  group(
    Object.fromEntries(Array.from({ length: MOST_ARGUMENTS }, (_, i) => [i, text(`argument${i}`)])),
  ),
  (byIndex, variables) => {
    const all = [...Object.values(byIndex), ''];
    return all.slice(0, all.indexOf('')).map((argument) => variables.expand(argument));
  },
);

/** What the TRANS and JOB entries have in common. */
export const CALL_SETTINGS = {
  perRow: flag('exec_per_row'),
  argumentsFromRow: flag('arg_from_previous'),
  arguments: listedArguments,
  passesAll: flag('parameters/pass_all_parameters', true),
  parameters: list(
    'parameters/parameter',
    group({ name: text('name'), field: text('stream_name'), value: expanded('value') }),
  ),
  logFile,
  remoteWork: noEffect(
    ...['slave_server_name', 'run_configuration', 'wait_until_finished', 'follow_abort_remote'],
    ...['cluster', 'logging_remote_work', 'pass_export', 'expand_remote_job'],
  ),
};

export type CallSettings = Settings<typeof CALL_SETTINGS>;

export const RUNS_HERE =
  'A slave server or run configuration is not used: it runs as part of this run, which waits for it.';

/** The row that this execution is for, if the entry runs for each. */
export function currentRow({ assignment, result }: Entry): StoredRows | undefined {
  return assignment.row === undefined ? undefined : rowAt(result.rows, assignment.row);
}

function rowAsArguments(row: StoredRows): string[] {
  return rowsAsText([row])[0].map((value) => value ?? '');
}

/** The entry's own arguments replace all those of the job. */
export function argumentsFor(entry: Entry<CallSettings>, row?: StoredRows): string[] {
  const { argumentsFromRow, arguments: own } = entry.settings;
  if (argumentsFromRow) return row ? rowAsArguments(row) : [];
  return own.length > 0
    ? own
    : entry.assignment.arguments.map((one) => entry.variables.expand(one));
}

/** Each listed parameter, with its own value and the text of its field. */
export function listedParameters({ parameters }: CallSettings, row?: StoredRows) {
  return parameters
    .filter(({ name }) => name !== '')
    .map(({ name, field, value }) => {
      const fromRow = field.trim() === '' ? undefined : ((row && fieldAsText(row, field)) ?? '');
      return { name, value, fromRow };
    });
}
