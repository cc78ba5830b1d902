import type { Mapping } from '../../../databases/conditions.js';
import { nextValues, queryIntegers } from '../../../databases/sequences.js';
import type { Table } from '../../../databases/table.js';
import { expanded, text, type Settings } from '../../../kettle/settings.js';
import type { Batch } from '../../../rows/batch.js';
import { ValueColumn } from '../../../rows/column.js';
import { Layout } from '../../../rows/layout.js';
import type { Run } from '../../../transformation/step.js';
import { addIntegers, type Integer } from '../../../values/integer.js';
import { createField, type Value, type ValueType } from '../../../values/types.js';

export const technicalKeySettings = {
  schema: expanded('schema'),
  table: expanded('table'),
  keyColumn: text('fields/return/name'),
  keyMethod: text('fields/return/creation_method'),
  sequence: expanded('sequence'),
};
type KeySettings = Settings<typeof technicalKeySettings>;

/** Steps that count on from one table's greatest key share the count. */
export function counterKey({ table, keyColumn }: KeySettings): string {
  return `the keys of ${table}.${keyColumn}`.toLowerCase();
}

/** Whether the server makes the keys. Where it cannot, Kettle counts on from the greatest. */
export function generatesKeys({ database }: Table, { keyMethod }: KeySettings): boolean {
  return keyMethod === 'autoinc' && database.dialect.generatedUnknownKey !== undefined;
}

/** A table's column, and values for it that are no field of the input. */
export type Extra = [column: string, type: ValueType, values: Value[]];

/** The rows with further fields, and the mappings of those to their columns. */
export function withExtras(rows: Batch, extras: Extra[]): [Batch, Mapping[]] {
  const fields = extras.map(([column, type]) => createField(column, type));
  const columns = extras.map(([, , values]) => new ValueColumn(values));
  return [
    rows.extend(new Layout([...rows.layout.fields, ...fields]), columns),
    extras.map(([column], index) => ({ column, field: rows.layout.size + index })),
  ];
}

/** Inserts rows with new technical keys, and gives those. */
export async function insertWithKeys(
  run: Run,
  table: Table,
  settings: KeySettings,
  [rows, mappings]: [Batch, Mapping[]],
): Promise<Integer[]> {
  const { schema, keyColumn, keyMethod, sequence } = settings;
  if (rows.length === 0) return [];
  if (generatesKeys(table, settings)) return table.insertReturningKeys(rows, mappings, keyColumn);
  const keys =
    keyMethod === 'sequence' && table.database.dialect.nextValues
      ? await nextValues(table.database, schema, sequence, rows.length)
      : await countOn(run, table, keyColumn, rows.length);
  const [keyed, keyMapping] = withExtras(rows, [[keyColumn, 'Integer', keys]]);
  await table.insert(keyed, [...keyMapping, ...mappings]);
  return keys;
}

async function countOn(run: Run, { database, name }: Table, column: string, count: number) {
  const quoted = database.names.quote(column);
  const key = `the last key of ${database.target.name} ${name}.${quoted}`.toLowerCase();
  const counter = run.shared<{ last?: Integer }>(key, () => ({}));
  if (counter.last === undefined) {
    const [greatest] = await queryIntegers(database, `SELECT MAX(${quoted}) FROM ${name}`);
    counter.last ??= greatest ?? 0;
  }
  return Array.from({ length: count }, () => (counter.last = addIntegers(counter.last!, 1)));
}
