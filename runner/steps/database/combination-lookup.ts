import {
  allRows,
  distinctRows,
  keysOf,
  operandsOf,
  type Condition,
} from '../../databases/conditions.js';
import { lookUp } from '../../databases/lookup.js';
import type { Table } from '../../databases/table.js';
import {
  flag,
  group,
  integer,
  list,
  noEffect,
  text,
  type Settings,
} from '../../kettle/settings.js';
import { currentTime } from '../../options.js';
import { Batch } from '../../rows/batch.js';
import { ValueColumn } from '../../rows/column.js';
import type { Layout } from '../../rows/layout.js';
import type { Step } from '../../transformation/step.js';
import { compileConversion } from '../../values/conversion.js';
import { defaultFormats } from '../../values/defaults.js';
import { compileHashCode } from '../../values/keys.js';
import { createField } from '../../values/types.js';
import { changesFitSet } from './common/changes.js';
import { defineDatabaseStep } from './common/define.js';
import { COMMITS_AFTER_SETS, mappingsOf } from './common/settings.js';
import { openTable } from './common/tables.js';
import { writeRows } from './common/write-rows.js';
import {
  counterKey,
  insertWithKeys,
  technicalKeySettings,
  withExtras,
  type Extra,
} from './dimension/technical-keys.js';

const settings = {
  ...technicalKeySettings,
  keys: list('fields/key', group({ field: text('name'), column: text('lookup') })),
  commitSize: integer('commit', 0),
  dropsKeys: flag('replace'),
  usesHash: flag('crc'),
  hashColumn: text('crcfield'),
  updatedColumn: text('last_update_field'),
  tuning: noEffect('cache_size', 'preloadCache', 'fields/return/use_autoinc'),
};
type Own = Settings<typeof settings>;

export default defineDatabaseStep({
  ids: ['CombinationLookup'],
  summary: 'Adds the technical key of a combination of fields, which it inserts if it is new.',
  departures: [COMMITS_AFTER_SETS],
  settings,
  errorHop: true,
  writes: true,
  affinity: ({ settings }) => [counterKey(settings)],
  fields({ settings, input, name: origin }) {
    const formats = { ...defaultFormats('Integer'), length: 10, precision: 0, origin };
    return input
      .pick(keptFields(settings, input))
      .append([createField(settings.keyColumn, 'Integer', formats)]);
  },
  async run(step, database) {
    if (!(await step.input.hasRows())) return;
    const [input, output] = [await step.input.layout(), await step.outputLayout()];
    const table = await openTable(step, database, step.settings.schema, step.settings.table);
    const mappings = mappingsOf(step.settings.keys, input);
    const conditions = mappings.map(({ column, field }): Condition => ({
      column,
      operator: '= ~NULL',
      fields: [field],
    }));
    const kept = keptFields(step.settings, input);
    await writeRows(step, database, {
      commitSize: Math.max(step.settings.commitSize, 1),
      errorCode: 'CBL001',
      fitsSet: (rows) => changesFitSet(table, rows, conditions, mappings),
      async write(rows) {
        const { firsts, placeOf } = distinctRows(keysOf(rows, conditions));
        const { keys, inserted } = await findOrInsert(step, table, rows.take(firsts), conditions);
        const columns = [
          ...kept.map((field) => rows.columns[field]),
          new ValueColumn(placeOf.map((place) => keys[place])),
        ];
        return {
          passed: new Batch(output, columns, rows.length),
          input: firsts.length,
          output: inserted,
        };
      },
    });
  },
});

function keptFields({ keys, dropsKeys }: Own, input: Layout): number[] {
  const dropped = dropsKeys ? keys.map(({ field }) => input.indexOf(field)) : [];
  return [...input.fields.keys()].filter((field) => !dropped.includes(field));
}

async function findOrInsert(step: Step<Own>, table: Table, given: Batch, own: Condition[]) {
  const { keyColumn, usesHash, hashColumn, updatedColumn } = step.settings;
  const [rows, hash] = withExtras(
    given,
    usesHash ? [[hashColumn, 'Integer', hashesOf(given, own)]] : [],
  );
  const conditions = [
    ...hash.map(({ column, field }): Condition => ({ column, operator: '=', fields: [field] })),
    ...own,
  ];
  const matches = await lookUp(table, rows, { columns: [keyColumn], conditions });

  const missing = rows.filter((row) => !matches[row]);
  const now = currentTime(step.run.options);
  const stamps: Extra[] = updatedColumn
    ? [[updatedColumn, 'Date', allRows(missing).map(() => now)]]
    : [];
  const [stamped, stamp] = withExtras(missing, stamps);
  const made = await insertWithKeys(step.run, table, step.settings, [
    stamped,
    [...operandsOf(conditions), ...stamp],
  ]);

  const toInteger = compileConversion((await table.typesOf([keyColumn]))[0].field, 'Integer');
  let next = 0;
  const keys = matches.map((match) => (match ? toInteger(match.values[0]) : made[next++]));
  return { keys, inserted: made.length };
}

/** The hash that Kettle stores: the fields' Java hash codes, XORed. */
function hashesOf(rows: Batch, conditions: Condition[]): number[] {
  const parts = operandsOf(conditions).map(({ field }) => ({
    column: rows.columns[field],
    hash: compileHashCode(rows.layout.fields[field]),
  }));
  return allRows(rows).map((row) =>
    parts.reduce((all, { column, hash }) => all ^ hash(column.get(row)), 0),
  );
}
