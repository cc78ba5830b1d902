import type { EntryRegistry } from '../../job/declaration.js';

export const databaseEntries: EntryRegistry = {
  SQL: () => import('./sql.js'),
  TABLE_EXISTS: () => import('./table-exists.js'),
  COLUMNS_EXIST: () => import('./columns-exist.js'),
  EVAL_TABLE_CONTENT: () => import('./eval-table-content.js'),
  TRUNCATE_TABLES: () => import('./truncate-tables.js'),
  CHECK_DB_CONNECTIONS: () => import('./check-db-connections.js'),
  WAIT_FOR_SQL: () => import('./wait-for-sql.js'),
};
