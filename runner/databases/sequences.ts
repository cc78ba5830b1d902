import { failed } from '../errors.js';
import type { Batch } from '../rows/batch.js';
import { valuesOf } from '../rows/column.js';
import { compileConversion } from '../values/conversion.js';
import type { Integer } from '../values/integer.js';
import type { Database } from './database.js';

/** The first column of a query, as Integers. */
export async function queryIntegers(database: Database, sql: string): Promise<(Integer | null)[]> {
  return integersOf(await database.query(sql));
}

export function integersOf({ layout, columns }: Batch): (Integer | null)[] {
  return valuesOf(columns[0]).map(compileConversion(layout.fields[0], 'Integer'));
}

export async function nextValues(
  database: Database,
  schema: string,
  sequence: string,
  count: number,
): Promise<Integer[]> {
  const { dialect, names, target } = database;
  if (!dialect.nextValues) throw failed(`the database of "${target.name}" has no sequences`);
  const sql = dialect.nextValues(names.table(schema, sequence), count);
  return (await queryIntegers(database, sql)) as Integer[];
}
