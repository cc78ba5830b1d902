import type { Mapping } from '../../databases/conditions.js';
import { failed } from '../../errors.js';
import { expanded, flag, group, list, text, type Settings } from '../../kettle/settings.js';
import { ValueColumn } from '../../rows/column.js';
import type { Layout } from '../../rows/layout.js';
import { compileConversion } from '../../values/conversion.js';
import { compileDateMask } from '../../values/date-mask.js';
import { defaultFormats } from '../../values/defaults.js';
import { createField } from '../../values/types.js';
import { defineDatabaseStep } from './common/define.js';
import { emptyBeforeWriting, emptyingAffinity } from './common/emptying.js';
import { commitSetting, commitSize, mappingsOf } from './common/settings.js';
import { compileTableChoice, nameFromField, openTable, type TableNamer } from './common/tables.js';
import { writeRows } from './common/write-rows.js';

const settings = {
  schema: expanded('schema'),
  table: expanded('table'),
  commit: commitSetting,
  truncates: flag('truncate'),
  ignoresErrors: flag('ignore_errors'),
  usesBatches: flag('use_batch'),
  listsFields: flag('specify_fields'),
  fields: list('fields/field', group({ column: text('column_name'), field: text('stream_name') })),
  byDate: group({
    isOn: flag('partitioning_enabled'),
    field: expanded('partitioning_field'),
    daily: flag('partitioning_daily'),
    monthly: flag('partitioning_monthly'),
  }),
  byField: group({
    isOn: flag('tablename_in_field'),
    field: expanded('tablename_field'),
    isStored: flag('tablename_in_table'),
  }),
  returnsKeys: flag('return_keys'),
  keyField: expanded('return_field'),
};
type Own = Settings<typeof settings>;

export default defineDatabaseStep({
  ids: ['TableOutput'],
  summary: 'Inserts rows into a table, which it can empty first.',
  limits: ['Rows whose generated keys are returned are inserted one at a time.'],
  departures: [
    'An ignored error on PostgreSQL loses that row alone; in Kettle it spoils the whole transaction.',
    'With no rows, the table is emptied only once the rest of the run has succeeded.',
    'With several copies, the table is emptied before any of them writes.',
    'When rows go to several tables, the commit size counts them all together.',
  ],
  settings,
  errorHop: true,
  writes: true,
  affinity: ({ settings, name }) => (empties(settings) ? [emptyingAffinity(name)] : []),
  fields({ settings: { returnsKeys, keyField }, input, name }) {
    const key = createField(keyField, 'Integer', { ...defaultFormats('Integer'), origin: name });
    return returnsKeys && keyField ? input.append([key]) : input;
  },
  initialise: ({ settings, variables }) => commitSize(settings.commit, variables, Infinity),
  async run(step, database, size) {
    const { schema, table, returnsKeys, usesBatches, ignoresErrors } = step.settings;
    if (empties(step.settings)) {
      await emptyBeforeWriting(step, await openTable(step, database, schema, table));
    }
    if (!(await step.input.hasRows())) return;
    const [input, output] = [await step.input.layout(), await step.outputLayout()];
    const mappings = columnsOf(step.settings, input);
    const choose = compileTableChoice(step, database, schema, tableNamer(step.settings, input));
    const addsKeys = output.size > input.size;
    const isBatched = usesBatches && size < Infinity && !returnsKeys && !database.isShared;
    await writeRows(step, database, {
      commitSize: size,
      errorCode: 'TOP001',
      holdsRows: isBatched,
      ignoresErrors: ignoresErrors && !isBatched,
      async fitsSet(rows) {
        if (addsKeys) return 'never';
        for (const [one] of await choose(rows)) if (!(await one.takesSets())) return 'never';
        return true;
      },
      async write(rows) {
        const parts = await choose(rows);
        if (addsKeys) {
          const keys = await parts[0][0].insertReturningKeys(rows, mappings);
          return { passed: rows.extend(output, [new ValueColumn(keys)]), output: 1 };
        }
        for (const [one, part] of parts) await one.insert(part, mappings);
        return { passed: rows, output: rows.length };
      },
    });
  },
});

function empties({ truncates, byDate, byField }: Own): boolean {
  return truncates && !byDate.isOn && !byField.isOn;
}

function columnsOf({ listsFields, fields, byField }: Own, input: Layout): Mapping[] {
  if (listsFields) return mappingsOf(fields, input);
  const leftOut = byField.isOn && !byField.isStored ? input.require(byField.field) : -1;
  const all = input.names.map((column, field) => ({ column, field }));
  return all.filter(({ field }) => field !== leftOut);
}

function tableNamer({ table, byField, byDate }: Own, input: Layout): string | TableNamer {
  if (byField.isOn) return nameFromField(input, byField.field);
  if (!byDate.isOn) return table;
  if (!byDate.daily && !byDate.monthly) throw failed('its tables are neither daily nor monthly');
  const position = input.require(byDate.field);
  const field = input.fields[position];
  const toDate = compileConversion(field, 'Date');
  const { format } = compileDateMask(byDate.daily ? 'yyyyMMdd' : 'yyyyMM');
  return (rows, row) => {
    const value = rows.columns[position].get(row);
    if (value === null || !['Date', 'Timestamp'].includes(field.type)) {
      throw failed('a date is needed to choose the table', { field: field.name });
    }
    return `${table}_${format(toDate(value)!)}`;
  };
}
