import { promisify } from 'node:util';
import { Connection, Request } from 'tedious';
import { messageOf } from '../../errors.js';
import type { ProcedureCall, RowSink, Session, SetOperations, Statement } from '../dialect.js';
import type { Target } from '../target.js';
import { connectionConfiguration } from './connect.js';
import { bindStatement, callOf, insertsOf, OWN_COLUMN, parameterName } from './statements.js';
import { resultColumn, type ColumnDescription } from './types.js';

export class SqlServerSession implements Session {
  isLost = false;
  readonly #connection: Connection;
  readonly #target: Target;
  #request?: Request;
  #limit = 0;

  readonly sets: SetOperations = {
    canRollBack: () => Promise.resolve(true),
    insert: async (table, columns) => {
      for (const statement of insertsOf(table, columns)) await this.execute(statement);
    },
  };

  private constructor(target: Target) {
    this.#target = target;
    this.#connection = new Connection(connectionConfiguration(target));
    for (const event of ['error', 'end']) {
      this.#connection.addListener(event, () => (this.isLost = true));
    }
  }

  static async open(target: Target): Promise<SqlServerSession> {
    const session = new SqlServerSession(target);
    const connection = session.#connection;
    await promisify(connection.connect.bind(connection))().catch((error: Error) => {
      connection.close();
      throw flattened(error);
    });
    return session;
  }

  /** `firstColumn` picks the result set for the sink. By default it is the first. */
  async execute(statement: Statement, firstColumn?: string): Promise<number> {
    const { limit = 0 } = statement;
    if (limit !== this.#limit) {
      await this.#send({ sql: `SET ROWCOUNT ${limit}` });
      this.#limit = limit;
    }
    return this.#send(statement, firstColumn);
  }

  #send(statement: Statement, firstColumn?: string): Promise<number> {
    return new Promise((resolve, reject) => {
      const { sql, binds } = bindStatement(statement);
      let sink: RowSink | undefined;
      let hasResult = false;
      let failure: Error | undefined;
      const request = new Request(sql, (error, count) => {
        this.#request = undefined;
        if (this.#connection.closed) this.isLost = true;
        if (failure ?? error) reject(failure ?? flattened(error!));
        else resolve(count ?? 0);
      });
      request.on('columnMetadata', (given) => {
        const columns = given as ColumnDescription[];
        const isWanted = !hasResult && (!firstColumn || columns[0].colName === firstColumn);
        hasResult ||= isWanted;
        sink = isWanted ? statement.sink : undefined;
        sink?.columns(columns.map((one) => resultColumn(one, this.#target.traits)));
      });
      request.on('row', (cells: { value: unknown }[]) => {
        try {
          sink?.row(cells.map(({ value }) => value));
        } catch (error) {
          failure = error as Error;
          sink = undefined;
        }
      });
      binds.forEach(({ type, value, length }, index) =>
        request.addParameter(parameterName(index), type, value, { length }),
      );
      this.#request = request;
      // With parameters a statement runs in a scope of its own, which its temporary tables end with.
      if (binds.length > 0) this.#connection.execSql(request);
      else this.#connection.execSqlBatch(request);
    });
  }

  async insertReturningKey(statement: Statement): Promise<void> {
    const sql = `${statement.sql}; SELECT CAST(SCOPE_IDENTITY() AS bigint) AS ${OWN_COLUMN}`;
    await this.execute({ ...statement, sql }, OWN_COLUMN);
  }

  async call(call: ProcedureCall, sink: RowSink): Promise<void> {
    await this.execute({ ...callOf(call), sink }, OWN_COLUMN);
  }

  pause(): void {
    this.#request?.pause();
  }

  resume(): void {
    this.#request?.resume();
  }

  begin(): Promise<unknown> {
    return this.#send({ sql: 'BEGIN TRANSACTION' });
  }

  /** It fails if an error has made the server roll the transaction back. */
  commit(): Promise<unknown> {
    return this.#send({ sql: 'COMMIT TRANSACTION' });
  }

  rollback(): Promise<unknown> {
    return this.#send({ sql: 'IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION' });
  }

  cancel(): Promise<void> {
    this.#connection.cancel();
    return Promise.resolve();
  }

  close(): Promise<void> {
    this.#connection.close();
    return Promise.resolve();
  }
}

/** Several errors come as one that has no message of its own. */
function flattened(error: Error): Error {
  if (!(error instanceof AggregateError)) return error;
  return new Error(error.errors.map(messageOf).join('; '));
}
