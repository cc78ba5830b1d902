// What the entries that count rows have in common.
import { countRows } from '../../databases/catalog.js';
import type { Database } from '../../databases/database.js';
import { streamRows } from '../../databases/stream-rows.js';
import { failed } from '../../errors.js';
import type { Entry } from '../../job/entry.js';
import { choice, expanded, flag, text, type Settings } from '../../kettle/settings.js';
import { LIMITS } from '../../limits.js';
import { storeRows, type StoredRows } from '../../rows/stored-rows.js';

const TESTS = {
  rows_count_equal: (count: number, wanted: number) => count === wanted,
  rows_count_different: (count: number, wanted: number) => count !== wanted,
  rows_count_smaller: (count: number, wanted: number) => count < wanted,
  rows_count_smaller_equal: (count: number, wanted: number) => count <= wanted,
  rows_count_greater: (count: number, wanted: number) => count > wanted,
  rows_count_greater_equal: (count: number, wanted: number) => count >= wanted,
};

export const rowCountSettings = {
  schema: expanded('schemaname'),
  table: expanded('tablename'),
  test: choice(
    'success_condition',
    Object.keys(TESTS) as (keyof typeof TESTS)[],
    'rows_count_equal',
  ),
  usesSql: flag('is_custom_sql'),
  sql: text('custom_sql'),
  expands: flag('is_usevars'),
  addsRows: flag('add_rows_result'),
  clearsRows: flag('clear_result_rows'),
};

export interface Counted {
  count: number;
  passes: boolean;
  /** Only if the entry adds them to the result. */
  rows: StoredRows[];
}

/** Checks the settings and clears the result's rows if they say so. Gives a way to count. */
export function prepareCount(
  entry: Entry<Settings<typeof rowCountSettings>>,
  wanted: number,
): (database: Database) => Promise<Counted> {
  const { schema, table, test, usesSql, expands, addsRows, clearsRows } = entry.settings;
  const sql = expands ? entry.variables.expand(entry.settings.sql) : entry.settings.sql;
  if ((usesSql ? sql : table) === '') throw failed(usesSql ? 'it has no SQL' : 'it names no table');
  if (usesSql && clearsRows) entry.result.rows = [];
  return async (database) => {
    const { count, rows } = usesSql
      ? await countQuery(database, sql, addsRows)
      : { count: await countRows(database, database.names.table(schema, table)), rows: [] };
    return { count, rows, passes: TESTS[test](count, wanted) };
  };
}

async function countQuery(database: Database, sql: string, keepsRows: boolean) {
  const rows: StoredRows[] = [];
  let count = 0;
  await streamRows(database, { sql }, (batch) => {
    count += batch.length;
    if (keepsRows && count > LIMITS.resultRows) {
      throw failed(`the query has more rows than the limit of ${LIMITS.resultRows} for a result`);
    }
    if (keepsRows && batch.length > 0) rows.push(storeRows(batch));
  });
  return { count, rows };
}
