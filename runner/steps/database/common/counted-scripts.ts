// What the steps that run SQL scripts have in common.
import type { Database } from '../../../databases/database.js';
import { runScript, type RowCounts, type ScriptOptions } from '../../../databases/scripts.js';
import { derived, group, text } from '../../../kettle/settings.js';
import { Batch } from '../../../rows/batch.js';
import type { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';
import { defaultFormats } from '../../../values/defaults.js';
import { createField } from '../../../values/types.js';

type CountFields = [count: keyof RowCounts, field: string][];

/** In the order in which Kettle adds them. */
export const countFieldsSetting = derived(
  group({
    updated: text('update_field'),
    inserted: text('insert_field'),
    deleted: text('delete_field'),
    read: text('read_field'),
  }),
  (names) => Object.entries(names).filter(([, name]) => name !== '') as CountFields,
);

export function withCountFields(input: Layout, countFields: CountFields, origin: string): Layout {
  const formats = { ...defaultFormats('Integer'), length: 10, precision: 0, origin };
  return input.append(countFields.map(([, name]) => createField(name, 'Integer', formats)));
}

export function withCounts(
  row: Batch,
  layout: Layout,
  fields: CountFields,
  counts: RowCounts,
): Batch {
  return Batch.fromRows(layout, [[...row.row(0), ...fields.map(([count]) => counts[count])]]);
}

export function runStepScript(
  { run, log }: Step,
  database: Database,
  script: string,
  options: ScriptOptions,
): Promise<RowCounts> {
  const onImplicitCommit = (verb: string) => {
    const warned = run.shared('warnings of commits', () => new Set<string>());
    if (!run.options.atomic || warned.has(verb)) return;
    warned.add(verb);
    log.warn(
      `${verb} commits at once on "${database.target.name}": the run is not atomic up to it`,
    );
  };
  return runScript(database, script, { ...options, onImplicitCommit });
}
