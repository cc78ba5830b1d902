import type { Field } from '../values/types.js';
import type { Dialect } from './dialect.js';
import { Names } from './names.js';
import type { Target } from './target.js';

/** CREATE TABLE, laid out as Kettle does. */
export function createTableSql(
  dialect: Dialect,
  target: Target,
  table: string,
  fields: readonly Field[],
): string {
  const names = new Names(dialect, target.traits);
  const columns = fields.map(
    (field) => `${names.quote(field.name)} ${dialect.columnType(field, target)}\n`,
  );
  return `CREATE TABLE ${table}\n(\n  ${columns.join(', ')})\n;`;
}
