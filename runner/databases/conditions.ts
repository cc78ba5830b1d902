import type { Batch } from '../rows/batch.js';
import { compileNullTest } from '../values/conversion.js';
import { compileKey, type Key } from '../values/keys.js';
import type { Value } from '../values/types.js';

export const OPERATORS = [
  ...(['=', '= ~NULL', '<>', '!=', '<', '<=', '>', '>=', 'LIKE', 'BETWEEN'] as const),
  ...(['IS NULL', 'IS NOT NULL'] as const),
];
export type Operator = (typeof OPERATORS)[number] | 'IS NULL OR <=' | 'IS NULL OR >';

/** A table's column, and the position of the field that it is written from. */
export interface Mapping {
  column: string;
  field: number;
}

/** A test of a table's column against none, one or two fields. */
export interface Condition {
  column: string;
  operator: Operator;
  fields: number[];
}

export function conditionSql(column: string, operator: Operator, cells: string[]): string {
  const orNull = /^IS NULL OR (.+)/.exec(operator);
  if (orNull) return `(${column} IS NULL OR ${column} ${orNull[1]} ${cells[0]})`;
  return `${column} ${operator} ${cells.join(' AND ')}`;
}

export function operandsOf(conditions: readonly Condition[]): Mapping[] {
  return conditions.flatMap(({ column, fields }) => fields.map((field) => ({ column, field })));
}

export function allRows({ length }: Batch): number[] {
  const rows = new Array<number>(length);
  for (let row = 0; row < length; row++) rows[row] = row;
  return rows;
}

/** For each row, a value that is the same where the conditions' fields are exactly the same. */
export function keysOf(rows: Batch, conditions: readonly Condition[]): Key[] {
  const positions = conditions.flatMap(({ fields }) => fields);
  const keyOf = compileKey(positions.map((position) => rows.layout.fields[position]));
  const columns = positions.map((position) => rows.columns[position]);
  const values = new Array<Value>(columns.length);
  return allRows(rows).map((row) => {
    for (let index = 0; index < columns.length; index++) values[index] = columns[index].get(row);
    return keyOf(values);
  });
}

/** The first row with each key, and for every row the place of its key in that list. */
export function distinctRows(keys: readonly Key[]): { firsts: number[]; placeOf: number[] } {
  const places = new Map<Key, number>();
  const firsts: number[] = [];
  const placeOf = keys.map((key, row) => {
    let place = places.get(key);
    if (place === undefined) places.set(key, (place = firsts.push(row) - 1));
    return place;
  });
  return { firsts, placeOf };
}

/** Each key's first row, then each key's second row, and so on. */
export function roundsOf(keys: readonly Key[]): number[][] {
  const seen = new Map<Key, number>();
  const rounds: number[][] = [];
  keys.forEach((key, row) => {
    const round = seen.get(key) ?? 0;
    seen.set(key, round + 1);
    (rounds[round] ??= []).push(row);
  });
  return rounds;
}

export function groupRows<K>(rows: Batch, keyOf: (row: number) => K): Map<K, number[]> {
  const groups = new Map<K, number[]>();
  for (let row = 0; row < rows.length; row++) {
    const key = keyOf(row);
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return groups;
}

/** Tells whether the field of a condition is null in a row. */
export function compileNullKeyTest(
  rows: Batch,
  { fields: [at] }: Condition,
): (row: number) => boolean {
  const isNull = compileNullTest(rows.layout.fields[at]);
  return (row) => isNull(rows.columns[at].get(row));
}

export interface Part {
  rows: Batch;
  /** Where they were in the whole. */
  positions: number[];
  conditions: readonly Condition[];
}

/** Splits rows so that each `= ~NULL` becomes `=` or `IS NULL`, which can use an index. */
export function splitByNulls(rows: Batch, conditions: readonly Condition[]): Part[] {
  if (conditions.every(({ operator }) => operator !== '= ~NULL')) {
    return [{ rows, positions: allRows(rows), conditions }];
  }
  const tests = conditions.map((one) =>
    one.operator === '= ~NULL' ? compileNullKeyTest(rows, one) : () => false,
  );
  const groups = groupRows(rows, (row) => tests.map((isNull) => isNull(row)).join());
  return [...groups.values()].map((positions) => ({
    rows: rows.take(positions),
    positions,
    conditions: conditions.map((one, index): Condition => {
      if (one.operator !== '= ~NULL') return one;
      const isNull = tests[index](positions[0]);
      return isNull ? { ...one, operator: 'IS NULL', fields: [] } : { ...one, operator: '=' };
    }),
  }));
}

/** Whether rows with different keys touch different rows of the table, before and after a write. */
export function keepsKeysApart(
  conditions: readonly Condition[],
  written: readonly Mapping[],
): boolean {
  return conditions.every(({ column, operator, fields }) => {
    const writes = written.filter((one) => one.column.toLowerCase() === column.toLowerCase());
    if (fields.length === 0) return writes.length === 0;
    return operator.startsWith('=') && writes.every(({ field }) => field === fields[0]);
  });
}
