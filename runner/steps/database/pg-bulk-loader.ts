import { failed } from '../../errors.js';
import { expanded, group, list, noEffect, refused, text } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { ValueColumn, valuesOf } from '../../rows/column.js';
import { Layout } from '../../rows/layout.js';
import { sameFields } from '../../transformation/declaration.js';
import type { BigNumber } from '../../values/big-number.js';
import { compileConversion, compileFormatter } from '../../values/conversion.js';
import { compileDateMask } from '../../values/date-mask.js';
import { doubleToString } from '../../values/digits.js';
import { createField, type Field, type Value } from '../../values/types.js';
import { defineDatabaseStep } from './common/define.js';
import { emptyBeforeWriting, emptyingAffinity } from './common/emptying.js';
import { openTable } from './common/tables.js';
import { writeRows } from './common/write-rows.js';

const DATE_MASKS: Record<string, string | undefined> = {
  DATE: 'yyyy-MM-dd',
  DATETIME: 'yyyy-MM-dd HH:mm:ss.SSS',
};

const truncates = ({ action }: { action: string }) => action.toUpperCase() === 'TRUNCATE';

export default defineDatabaseStep({
  ids: ['PGBulkLoader'],
  summary: 'Loads rows into a PostgreSQL table as text, all of them or none.',
  departures: [
    'A load that fails undoes its truncate too.',
    'A Boolean is sent as 1 or 0. Kettle sends 1.0, which a boolean column refuses.',
  ],
  settings: {
    schema: expanded('schema'),
    table: expanded('table'),
    action: expanded('load_action'),
    // Kettle has these two tags the wrong way round.
    columns: list(
      'mapping',
      group({
        column: text('stream_name'),
        field: text(['field_name', 'stream_name']),
        dateForm: text('date_mask'),
      }),
    ),
    otherDatabase: refused('dbname_override'),
    unused: noEffect('enclosure', 'delimiter', 'stop_on_error', 'PsqlPath'),
  },
  writes: true,
  affinity: ({ settings, name }) => (truncates(settings) ? [emptyingAffinity(name)] : []),
  fields: sameFields,
  initialise({ settings }, { target }) {
    if (target.protocol !== 'postgres')
      throw failed(`"${target.name}" is not a PostgreSQL database`);
    if (settings.columns.length === 0) throw failed('it lists no fields to load');
  },
  async run(step, database) {
    const { settings } = step;
    const table = await openTable(step, database, settings.schema, settings.table);
    const hasRows = await step.input.hasRows();
    // Unlike TableOutput, it leaves the table alone when no rows come.
    if (truncates(settings) && (hasRows || step.run.options.onEmpty))
      await emptyBeforeWriting(step, table);
    if (!hasRows) return;
    const input = await step.input.layout();
    const positions = settings.columns.map(({ field }) => input.require(field));
    const writers = positions.map((at, index) =>
      compileText(input.fields[at], settings.columns[index].dateForm),
    );
    // Text of no type, which the server reads as its column's.
    const untyped = new Layout(settings.columns.map(({ field }) => createField(field, 'None')));
    const mappings = settings.columns.map(({ column }, field) => ({ column, field }));
    await writeRows(step, database, {
      commitSize: Infinity,
      fitsSet: async () => (await table.takesSets()) || 'never',
      async write(rows) {
        const columns = positions.map((at, index) => {
          const values = valuesOf(rows.columns[at]);
          return new ValueColumn(
            values.map((value) => (value === null ? null : writers[index](value))),
          );
        });
        await table.insert(new Batch(untyped, columns, rows.length), mappings);
        return { passed: rows, output: rows.length };
      },
    });
  },
});

function compileText(field: Field, dateForm: string): (value: Value) => string | null {
  const mask = DATE_MASKS[dateForm];
  switch (field.type) {
    case 'Integer':
      return String;
    case 'Number':
      return (value) => doubleToString(value as number);
    case 'BigNumber':
      return (value) => (value as BigNumber).toString();
    case 'Boolean':
      return (value) => (value ? '1' : '0');
    case 'Binary':
      throw failed('it cannot load a Binary field', { field: field.name });
    default: {
      if (!mask || field.type === 'String') return compileFormatter(field);
      const [toDate, { format }] = [compileConversion(field, 'Date'), compileDateMask(mask)];
      return (value) => format(toDate(value)!);
    }
  }
}
