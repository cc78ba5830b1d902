import { failed } from '../errors.js';
import type { Batch, Row } from '../rows/batch.js';
import type { Layout } from '../rows/layout.js';
import { compileComparison } from '../values/comparison.js';
import { compileNullTest } from '../values/conversion.js';
import { compileKey, type Key } from '../values/keys.js';
import type { Field } from '../values/types.js';
import { keysOf, type Condition, type Operator } from './conditions.js';
import type { Lookup, Match } from './lookup.js';
import { streamRows } from './stream-rows.js';
import type { Table } from './table.js';

export interface Preloaded {
  rowCount: number;
  find(rows: Batch): (Match | undefined)[];
}

/** By how the column compares with the field. */
const ORDERS: Partial<Record<Operator, (order: number) => boolean>> = {
  '<>': (order) => order !== 0,
  '!=': (order) => order !== 0,
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

/**
 * Reads a whole table and looks rows up in memory, where keys compare as in Kettle and not as on
 * the server: letter case counts, and null equals null, and with equalities alone the last match wins.
 * Fields for `=` must have the column's type.
 */
export async function preload(table: Table, lookup: Lookup, input: Layout): Promise<Preloaded> {
  const { database } = table;
  const equalities = lookup.conditions.filter(({ operator }) => operator.startsWith('='));
  const others = lookup.conditions.filter((one) => !equalities.includes(one));
  const names = [...lookup.columns, ...[...equalities, ...others].map(({ column }) => column)];
  const [keysAt, othersAt] = [lookup.columns.length, lookup.columns.length + equalities.length];
  const fields = (await database.inTurn(() => table.typesOf(names))).map(({ field }) => field);
  const keyOf = compileKey(fields.slice(keysAt, othersAt));
  const tests = others.map((one, i) => compileTest(one, othersAt + i, fields[othersAt + i], input));

  const byKey = new Map<Key, Row[]>();
  let rowCount = 0;
  const order = lookup.orderBy ? ` ORDER BY ${lookup.orderBy}` : '';
  const columns = names.map((name) => database.names.quote(name)).join(', ');
  await streamRows(database, { sql: `SELECT ${columns} FROM ${table.name}${order}` }, (batch) => {
    rowCount += batch.length;
    for (const row of batch.rows()) {
      const key = keyOf(row.slice(keysAt, othersAt));
      if (tests.length === 0 || !byKey.has(key)) byKey.set(key, [row]);
      else byKey.get(key)!.push(row);
    }
  });

  const find = (rows: Batch) =>
    keysOf(rows, equalities).map((key, row) => {
      const values = byKey.get(key)?.find((one) => tests.every((test) => test(one, rows, row)));
      return values && { values, hasOthers: false };
    });
  return { rowCount, find };
}

type Test = (stored: Row, rows: Batch, row: number) => boolean;

function compileTest(
  { operator, fields }: Condition,
  at: number,
  column: Field,
  input: Layout,
): Test {
  const isNull = compileNullTest(column);
  const [first, second] = fields.map((field) => {
    const compare = compileComparison(column, input.fields[field]);
    return (stored: Row, rows: Batch, row: number) =>
      compare(stored[at], rows.columns[field].get(row));
  });
  if (operator === 'IS NULL') return (stored) => isNull(stored[at]);
  if (operator === 'IS NOT NULL') return (stored) => !isNull(stored[at]);
  if (operator === 'BETWEEN') return (...row) => first(...row) >= 0 && second(...row) <= 0;
  const plain = operator.replace('IS NULL OR ', '') as Operator;
  const accepts = ORDERS[plain];
  if (!accepts) throw failed(`${operator} cannot be tested in memory`);
  return (stored, rows, row) =>
    (plain !== operator && isNull(stored[at])) || accepts(first(stored, rows, row));
}
