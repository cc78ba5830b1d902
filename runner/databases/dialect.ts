import type { Column } from '../rows/column.js';
import type { Field, Value } from '../values/types.js';
import type { Target } from './target.js';
import type { Protocol } from './urls.js';

/** A value for a `?`. */
export interface Parameter {
  field: Field;
  value: Value;
}

export interface ResultColumn {
  field: Field;
  /** The server's own name or number for the type. */
  sqlType: string | number;
  /** Makes a value of a cell that is not null, as the driver gives it. */
  decode: (cell: never) => Value;
}

/** Takes the first result set of a statement. */
export interface RowSink {
  columns(columns: ResultColumn[]): void;
  row(cells: readonly unknown[]): void;
  /** Offered after `columns`. Rows then come in a form that only the reader knows. */
  useReader?(reader: ColumnReader): void;
}

/** Gathers a result's rows, and decodes them into columns. */
export interface ColumnReader {
  /** Gives about how many bytes the row takes. */
  add(cells: readonly unknown[]): number;
  /** The rows since the last call. */
  drain(): Column[];
}

export interface Statement {
  sql: string;
  /** With none, a `?` is left for the server. */
  parameters?: readonly Parameter[];
  /** The most rows to read; 0 for all. */
  limit?: number;
  sink?: RowSink;
}

/** One field of many rows, and the table column that it is stored in or compared with. */
export interface BoundColumn {
  field: Field;
  values: Column;
  /** Quoted. */
  name: string;
  target: ResultColumn;
  isKey?: boolean;
}

/** Rows of ours as a table that SQL can join. */
export interface RowSource {
  sql: string;
  parameters: Parameter[];
  /** An expression for each column. */
  cells: string[];
  /** An expression for the row's position, from 0. */
  position: string;
}

/** Work on many rows in one statement. It must mean what a statement for each row means. */
export interface SetOperations {
  /** False if a failed statement leaves its first rows behind, so that it cannot be replayed. */
  canRollBack(table: string): Promise<boolean>;
  insert(table: string, columns: BoundColumn[]): Promise<void>;
  /** Inserts rows that leave out the key column. The sink gets their keys, in order. */
  insertReturningKeys?(
    table: string,
    columns: BoundColumn[],
    key: string,
    sink: RowSink,
  ): Promise<void>;
}

/** Finding, updating and deleting by many keys in one statement. */
export interface JoinOperations {
  source(table: string, columns: BoundColumn[]): Promise<RowSource>;
  /** An expression that is equal wherever the column would take two keys for the same. */
  asKey(cell: string, column: BoundColumn): Promise<string>;
  update(table: string, source: string, assignments: string, where: string): string;
  delete(table: string, source: string, where: string): string;
}

export interface ProcedureArgument extends Parameter {
  direction: 'IN' | 'OUT' | 'INOUT';
}

export interface ProcedureCall {
  name: string;
  /** Present for a function. */
  result?: Field;
  arguments: ProcedureArgument[];
}

/** One connection to a server. It runs one statement at a time. */
export interface Session {
  /** Gives the number of rows that it changed. */
  execute(statement: Statement): Promise<number>;
  /** Runs an INSERT of one row. The sink gets the generated key, of `column` if that is given. */
  insertReturningKey(statement: Statement, column?: string): Promise<void>;
  /** The sink gets one row: the result, if any, and then the arguments that are not IN. */
  call(call: ProcedureCall, sink: RowSink): Promise<void>;
  /** Holds back the rows of the running statement. A few more may still come. */
  pause(): void;
  resume(): void;
  begin(): Promise<unknown>;
  commit(): Promise<unknown>;
  rollback(): Promise<unknown>;
  readonly isLost: boolean;
  /** Makes the server give up the running statement. */
  cancel(): Promise<void>;
  /** What is not committed is rolled back. */
  close(): Promise<void>;
  readonly sets?: SetOperations;
  readonly joins?: JoinOperations;
}

export type CatalogKind = 'catalog' | 'schema' | 'table' | 'view' | 'procedure' | 'synonym';

/** All that differs between database servers. */
export interface Dialect {
  quotes: readonly [open: string, close: string];
  /** Takes a word in upper case. */
  isReserved(word: string): boolean;
  /** What the server makes of a name that is not quoted. */
  foldCase(name: string): string;
  /** Whether Kettle lets a backslash escape a quote when it splits a script. */
  backslashEscapes: boolean;
  /** Whether TRUNCATE, CREATE and the like can be rolled back. */
  rollsBackDefinitions: boolean;
  savepoint: { set: string; undo: string; release?: string };
  /** Keeps other writers out of a table until the transaction or the connection ends. */
  lockTable(table: string): string;
  /** A string as SQL, as Kettle writes it. */
  quoteString(text: string): string;
  /** A query for the next values of a sequence. Absent if Kettle knows of no sequences there. */
  nextValues?(sequence: string, count: number): string;
  /** Whether Kettle lets the server generate technical keys, and the "unknown" row's key then. */
  generatedUnknownKey?: number;
  /** Queries for a schema and a name in each row. */
  catalog: Partial<Record<CatalogKind, string>>;
  /** A column type for CREATE TABLE. */
  columnType(field: Field, target: Target): string;
  connect(target: Target): Promise<Session>;
}

const DIALECTS: Record<Protocol, () => Promise<{ default: Dialect }>> = {
  postgres: () => import('./postgres/dialect.js'),
  mysql: () => import('./mysql/dialect.js'),
  oracle: () => import('./oracle/dialect.js'),
  sqlserver: () => import('./sqlserver/dialect.js'),
};

export async function loadDialect(protocol: Protocol): Promise<Dialect> {
  return (await DIALECTS[protocol]()).default;
}
