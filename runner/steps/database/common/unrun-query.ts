import type { Database } from '../../../databases/database.js';
import { statementsOf } from '../../../databases/sql-text.js';
import { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';
import type { Field } from '../../../values/types.js';

/**
 * The fields of a query that no row came to run. Only an outer join needs them, to fill with nulls.
 * Empty if there is no such join, or if the server cannot tell without running the query.
 */
export async function fieldsOfUnrunQuery(
  { run }: Step,
  database: Database,
  sql: string,
  parameterFields: readonly Field[],
): Promise<Layout> {
  const hasOuterJoin = run.transformation.steps.some(({ element }) =>
    /OUTER/i.test(element.text('join_type')),
  );
  if (!hasOuterJoin) return Layout.EMPTY;
  const [query] = statementsOf(sql, database.dialect.backslashEscapes);
  const nulls = parameterFields.map((field) => ({ field, value: null }));
  const ask = () => database.query(`SELECT * FROM (${query}\n) unrun WHERE 1 = 0`, nulls);
  try {
    return (await database.inTurn(() => database.attempt(ask))).layout;
  } catch (error) {
    if (!database.isUsable) throw error;
    return Layout.EMPTY;
  }
}
