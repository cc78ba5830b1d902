import type { StepRegistry } from '../../transformation/declaration.js';

export const databaseSteps: StepRegistry = {
  TableInput: () => import('./table-input.js'),
  TableOutput: () => import('./table-output.js'),
  ExecSQL: () => import('./exec-sql.js'),
  InsertUpdate: () => import('./insert-update.js'),
  Update: () => import('./update.js'),
  Delete: () => import('./delete.js'),
  SynchronizeAfterMerge: () => import('./synchronize-after-merge.js'),
  DBLookup: () => import('./db-lookup.js'),
  DBJoin: () => import('./db-join.js'),
  DimensionLookup: () => import('./dimension-lookup.js'),
  CombinationLookup: () => import('./combination-lookup.js'),
  ExecSQLRow: () => import('./exec-sql-row.js'),
  DynamicSQLRow: () => import('./dynamic-sql-row.js'),
  DBProc: () => import('./db-proc.js'),
  PGBulkLoader: () => import('./pg-bulk-loader.js'),
  TableExists: () => import('./table-exists.js'),
  ColumnExists: () => import('./column-exists.js'),
  GetTableNames: () => import('./get-table-names.js'),
  SQLFileOutput: () => import('./sql-file-output.js'),
};
