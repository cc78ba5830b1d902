import type { Database } from './database.js';
import { queryIntegers } from './sequences.js';

/** The length from which Kettle takes a String for a large object. */
export const LARGE_TEXT = 9_999_999;

const RELATIONS = 'SELECT table_schema, table_name FROM information_schema.tables';

/** The standard's queries for a schema and a name in each row. */
export const INFORMATION_SCHEMA = {
  schemas: 'SELECT NULL, schema_name FROM information_schema.schemata',
  tables: `${RELATIONS} WHERE table_type = 'BASE TABLE'`,
  views: `${RELATIONS} WHERE table_type = 'VIEW'`,
  routines: 'SELECT routine_schema, routine_name FROM information_schema.routines',
};

/** As in Kettle, a table or column exists if it can be queried. */
export async function exists(
  database: Database,
  schema: string,
  table: string,
  column?: string,
): Promise<boolean> {
  const { names } = database;
  try {
    const selected = column === undefined ? '1' : names.quote(column);
    await database.attempt(() => database.describe(names.table(schema, table), [selected]));
    return true;
  } catch (error) {
    if (!database.isUsable) throw error;
    return false;
  }
}

export async function countRows(database: Database, table: string): Promise<number> {
  return Number((await queryIntegers(database, `SELECT COUNT(*) FROM ${table}`))[0]);
}
