import oracledb, { type Connection, type ResultSet } from 'oracledb';
import { unsupported } from '../../errors.js';
import type { ProcedureCall, RowSink, Session, SetOperations, Statement } from '../dialect.js';
import type { Target } from '../target.js';
import { connectionAttributes } from './connect.js';
import { bindCall, bindInsert, bindStatement, type BoundStatement } from './statements.js';
import { fetchTypeHandler, resultColumn } from './types.js';

const FETCH_ROWS = 1000;

type Rows = ResultSet<unknown[]>;

export class OracleSession implements Session {
  isLost = false;
  readonly #connection: Connection;
  readonly #target: Target;
  #autoCommit = true;
  #resumed?: Promise<void>;
  #resume?: () => void;

  readonly sets: SetOperations = {
    canRollBack: () => Promise.resolve(true),
    insert: async (table, columns) => {
      const { sql, rows, bindDefs } = bindInsert(table, columns);
      const options = { bindDefs, autoCommit: this.#autoCommit };
      await this.#watch(this.#connection.executeMany(sql, rows, options));
    },
  };

  private constructor(connection: Connection, target: Target) {
    this.#connection = connection;
    this.#target = target;
  }

  static async open(target: Target): Promise<OracleSession> {
    return new OracleSession(await oracledb.getConnection(connectionAttributes(target)), target);
  }

  execute(statement: Statement): Promise<number> {
    return this.#watch(this.#run(bindStatement(statement), statement.sink, statement.limit));
  }

  async #run({ sql, binds }: BoundStatement, sink?: RowSink, limit?: number): Promise<number> {
    const result = await this.#connection.execute<unknown[]>(sql, binds, {
      autoCommit: this.#autoCommit,
      resultSet: true,
      outFormat: oracledb.OUT_FORMAT_ARRAY,
      fetchArraySize: FETCH_ROWS,
      fetchTypeHandler,
    });
    const rows = result.resultSet ?? (result.outBinds?.[0] as Rows | undefined);
    try {
      if (rows && sink) await this.#feed(rows, sink, limit || Infinity);
    } finally {
      await rows?.close();
    }
    return result.rowsAffected ?? 0;
  }

  async #feed(rows: Rows, sink: RowSink, limit: number): Promise<void> {
    sink.columns(rows.metaData.map((one) => resultColumn(one, this.#target.traits)));
    for (let left = limit; left > 0; left -= FETCH_ROWS) {
      await this.#resumed;
      const fetched = await rows.getRows(Math.min(left, FETCH_ROWS));
      for (const cells of fetched) sink.row(cells);
      if (fetched.length < FETCH_ROWS) return;
    }
  }

  async #watch<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      this.isLost ||= !this.#connection.isHealthy();
      throw error;
    }
  }

  insertReturningKey(): Promise<void> {
    return Promise.reject(unsupported('returning generated keys is not supported on Oracle'));
  }

  async call(call: ProcedureCall, sink: RowSink): Promise<void> {
    await this.#watch(this.#run(bindCall(call), sink));
  }

  pause(): void {
    this.#resumed ??= new Promise((resolve) => (this.#resume = resolve));
  }

  resume(): void {
    this.#resume?.();
    this.#resumed = undefined;
  }

  /** Oracle begins a transaction by itself. */
  begin(): Promise<void> {
    this.#autoCommit = false;
    return Promise.resolve();
  }

  commit(): Promise<void> {
    return this.#watch(this.#connection.commit());
  }

  rollback(): Promise<void> {
    return this.#watch(this.#connection.rollback());
  }

  cancel(): Promise<void> {
    return this.#connection.break();
  }

  close(): Promise<void> {
    this.resume();
    return this.#connection.close();
  }
}
