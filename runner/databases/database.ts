import { addAbortListener } from 'node:events';
import { failed, messageOf, SamovarError } from '../errors.js';
import type { Batch } from '../rows/batch.js';
import { Binder } from './binding.js';
import {
  loadDialect,
  type Dialect,
  type Parameter,
  type ResultColumn,
  type Session,
  type Statement,
} from './dialect.js';
import { Names } from './names.js';
import { RowCollector } from './row-collector.js';
import { statementsOf } from './sql-text.js';
import { resolveTarget, type ConnectionScope, type Target } from './target.js';

interface Transaction {
  /** Releases of savepoints, put off since the next savepoint or the commit can carry them. */
  dueReleases: string[];
}

/** An open connection: statements, transactions and errors, alike on every server. */
export class Database {
  readonly target: Target;
  readonly dialect: Dialect;
  readonly session: Session;
  readonly names: Names;
  readonly binder: Binder;
  /** Whether work waits for `commit`. Once set, it stays. */
  usesTransactions = false;
  /** Whether several steps work in one transaction, which only the run commits. */
  isShared = false;
  #transaction?: Transaction;
  #isBusy = false;
  #isSpoilt = false;
  #turn: Promise<unknown> = Promise.resolve();
  #closing?: Promise<void>;
  #abortListener?: Disposable;

  private constructor(target: Target, dialect: Dialect, session: Session) {
    this.target = target;
    this.dialect = dialect;
    this.session = session;
    this.names = new Names(dialect, target.traits);
    this.binder = new Binder(target.traits);
  }

  /** The signal cancels what is running, and closes the connection. */
  static async open(target: Target, signal?: AbortSignal): Promise<Database> {
    const dialect = await loadDialect(target.protocol);
    const session = await dialect.connect(target).catch((error: unknown) => {
      const server = [target.host, target.port].filter(Boolean).join(':');
      throw failure(target, `cannot connect to ${server}: ${messageOf(error)}`);
    });
    const database = new Database(target, dialect, session);
    database.#abortListener = signal && addAbortListener(signal, () => void database.close());
    try {
      for (const sql of statementsOf(target.traits.connectSql, dialect.backslashEscapes)) {
        await database.execute({ sql });
      }
    } catch (error) {
      await database.close();
      throw error;
    }
    return database;
  }

  /** False once the connection or its transaction is gone: no later row can succeed. */
  get isUsable(): boolean {
    return !this.session.isLost && !this.#isSpoilt && !this.#closing;
  }

  /** Steps that share a connection take turns. All that a step does on it goes through here. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => undefined);
    return result;
  }

  /** Runs work on the session, in the transaction, and names the connection in its errors. */
  async use<T>(work: (session: Session) => Promise<T>): Promise<T> {
    if (this.#closing) throw failure(this.target, 'it was closed');
    this.#isBusy = true;
    try {
      if (this.usesTransactions && !this.#transaction) {
        this.#transaction = { dueReleases: [] };
        await this.session.begin();
      }
      const releases = this.#transaction?.dueReleases.splice(0) ?? [];
      if (releases.length > 0) await this.session.execute({ sql: releases.join('; ') });
      return await work(this.session);
    } catch (error) {
      if (error instanceof SamovarError) throw error;
      const prefix = this.session.isLost ? 'the connection was lost: ' : '';
      throw failure(this.target, prefix + messageOf(error));
    } finally {
      this.#isBusy = false;
    }
  }

  /** Gives the number of rows that it changed. */
  execute(statement: Statement): Promise<number> {
    const parameters = statement.parameters?.map((one) => this.binder.parameter(one));
    return this.use((session) => session.execute({ ...statement, parameters }));
  }

  /** For results that fit in memory. */
  async query(sql: string, parameters?: readonly Parameter[], limit?: number): Promise<Batch> {
    const sink = new RowCollector();
    await this.execute({ sql, parameters, limit, sink });
    return sink.drain();
  }

  /** The types of some quoted columns of a table. */
  async describe(table: string, columns: readonly string[]): Promise<ResultColumn[]> {
    const sink = new RowCollector();
    await this.execute({ sql: `SELECT ${columns.join(', ')} FROM ${table} WHERE 1 = 0`, sink });
    return sink.resultColumns ?? [];
  }

  /** If the work fails, what it did is undone and the transaction goes on. */
  async attempt<T>(work: () => Promise<T>): Promise<T> {
    if (!this.usesTransactions) return work();
    const savepoint = this.#transaction && this.dialect.savepoint;
    const releases = this.#transaction?.dueReleases ?? [];
    if (savepoint) await this.execute({ sql: [...releases.splice(0), savepoint.set].join('; ') });
    try {
      const result = await work();
      if (savepoint?.release) releases.push(savepoint.release);
      return result;
    } catch (error) {
      const undoing = savepoint ? this.execute({ sql: savepoint.undo }) : this.#rollBack();
      // After a deadlock, MySQL has rolled back the whole transaction, and the savepoint with it.
      await undoing.catch(() => (this.#isSpoilt = true));
      throw error;
    }
  }

  async commit(): Promise<void> {
    if (!this.#transaction) return;
    this.#transaction.dueReleases.length = 0;
    try {
      await this.use((session) => session.commit());
    } catch (error) {
      this.#isSpoilt = true;
      if (!this.session.isLost) throw error;
      throw failed(`${messageOf(error)}; it was committing, so the rows may or may not be stored`);
    }
    this.#transaction = undefined;
  }

  /** For a COMMIT in the user's SQL. Later work needs a new transaction, as JDBC would begin. */
  noteTransactionEnded(): void {
    this.#transaction = undefined;
  }

  async #rollBack(): Promise<void> {
    await this.use((session) => session.rollback());
    this.#transaction = undefined;
  }

  /** Cancels what is running, and rolls back what is not committed. It never fails. */
  close(): Promise<void> {
    return (this.#closing ??= this.#close());
  }

  async #close(): Promise<void> {
    this.#abortListener?.[Symbol.dispose]();
    // A server that cannot be reached rolls back by itself when it finds the connection gone.
    if (this.#isBusy) await this.session.cancel().catch(() => undefined);
    await this.session.close().catch(() => undefined);
  }
}

function failure({ name, password }: Target, cause: string): SamovarError {
  // A very short password would blot out parts of ordinary words, and so give itself away.
  const safe = password.length < 6 ? cause : cause.replaceAll(password, '***');
  return failed(`connection "${name}": ${safe}`);
}

/** Opens a connection by name for the length of some work. Each statement commits by itself. */
export async function withDatabase<T>(
  name: string,
  scope: ConnectionScope & { signal?: AbortSignal },
  work: (database: Database) => Promise<T>,
): Promise<T> {
  const database = await Database.open(resolveTarget(name, scope), scope.signal);
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}
