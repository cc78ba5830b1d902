import type { Connection, Query, ResultSetHeader } from 'mysql2';
import type { Field, Value } from '../../values/types.js';
import type { ProcedureCall, RowSink, Session, Statement } from '../dialect.js';
import { RowCollector } from '../row-collector.js';
import { fillMarks, lexer, quotedPattern } from '../sql-text.js';
import type { Target } from '../target.js';
import { connectClient, sessionSettings } from './connect.js';
import { areUtf8, leaveRowsUnparsed, PacketReader } from './packet-reader.js';
import { MysqlSets } from './sets.js';
import { compileLiteral, GENERATED_KEY, resultColumn, type ColumnDefinition } from './types.js';

const NO_BACKSLASH_ESCAPES = 512;
const CANCEL_TIMEOUT_MS = '2000';

/** The server's shutdown, a killed connection, and an idle one that it dropped. */
const LAST_WORDS = [1053, 1927, 4031];

function tokens(escapes: boolean): RegExp {
  const quoted = [quotedPattern("'", escapes), quotedPattern('"', escapes)];
  return lexer('\\?', ...quoted, quotedPattern('`', false), '#.*');
}
const TOKENS = { escaping: tokens(true), plain: tokens(false) };

export class MysqlSession implements Session {
  isLost = false;
  readonly sets = new MysqlSets(this);
  readonly joins = this.sets;
  readonly #connection: Connection;
  readonly #target: Target;
  #largestPacket = Infinity;
  #keyIncrement = 1;
  #backslashEscapes = true;
  #autocommits = true;
  #limit = 0;
  #lossCause?: Error;
  #abandon?: (error: Error) => void;

  private constructor(connection: Connection, target: Target) {
    this.#connection = connection;
    this.#target = target;
    connection.on('error', (error: Error) => {
      this.isLost = true;
      this.#abandon?.((this.#lossCause ??= error));
    });
  }

  static async open(target: Target): Promise<MysqlSession> {
    const session = new MysqlSession(await connectClient(target), target);
    try {
      await session.#send(sessionSettings(target));
      const settings = await session.ask('SELECT @@max_allowed_packet, @@auto_increment_increment');
      [session.#largestPacket, session.#keyIncrement] = settings.map(Number);
    } catch (error) {
      await session.close();
      throw error;
    }
    return session;
  }

  /** The first row of one of our own queries. */
  async ask(sql: string): Promise<Value[]> {
    const sink = new RowCollector();
    await this.execute({ sql, sink });
    return sink.drain().row(0);
  }

  literal(field: Field): (value: Value) => string {
    return compileLiteral(field, this.#target, this.#backslashEscapes);
  }

  async execute(statement: Statement): Promise<number> {
    const { limit = 0, sink } = statement;
    if (limit !== this.#limit) {
      await this.#send(`SET sql_select_limit = ${limit || 'DEFAULT'}`);
      this.#limit = limit;
    }
    return (await this.#send(this.#filled(statement), sink))?.affectedRows ?? 0;
  }

  #filled({ sql, parameters = [] }: Statement): string {
    if (parameters.length === 0) return sql;
    const literals = parameters.map(({ field, value }) => this.literal(field)(value));
    return fillMarks(sql, this.#backslashEscapes ? TOKENS.escaping : TOKENS.plain, literals);
  }

  #send(sql: string, given?: RowSink): Promise<ResultSetHeader | undefined> {
    return new Promise((resolve, reject) => {
      if (this.#lossCause) throw this.#lossCause;
      // The server would drop the connection, and the transaction with it.
      if (
        sql.length * 3 > this.#largestPacket &&
        Buffer.byteLength(sql) + 8 > this.#largestPacket
      ) {
        throw new Error(`the statement is larger than max_allowed_packet, ${this.#largestPacket}`);
      }
      let sink = given;
      let hasResult = false;
      let header: ResultSetHeader | undefined;
      let failure: Error | undefined;
      this.#abandon = reject;
      const query = this.#connection.query(sql);
      query.on('fields', (fields: unknown) => {
        if (!fields) return;
        if (hasResult) sink = undefined;
        hasResult = true;
        if (sink) this.#beginResult(query, fields as ColumnDefinition[], sink);
      });
      query.on('result', (result: unknown) => {
        try {
          if (Array.isArray(result)) return sink?.row(result);
          header ??= result as ResultSetHeader;
          this.#backslashEscapes = (header.serverStatus & NO_BACKSLASH_ESCAPES) === 0;
        } catch (error) {
          failure = error as Error;
          sink = undefined;
        }
      });
      query.on('error', (error) => {
        if (error.fatal || LAST_WORDS.includes(error.errno ?? 0)) this.isLost = true;
        reject(error);
      });
      query.on('end', () => (failure ? reject(failure) : resolve(header)));
    });
  }

  #beginResult(query: Query, definitions: ColumnDefinition[], sink: RowSink): void {
    const columns = definitions.map((one) => resultColumn(one, this.#target));
    sink.columns(columns);
    if (!sink.useReader || !areUtf8(definitions)) return;
    sink.useReader(new PacketReader(columns));
    leaveRowsUnparsed(query);
  }

  async insertReturningKey(statement: Statement): Promise<void> {
    statement.sink?.columns([GENERATED_KEY]);
    for (const key of await this.generatedKeys(this.#filled(statement))) statement.sink?.row([key]);
  }

  /** Runs an INSERT. The server reports its first key, and deals one statement's keys evenly. */
  async generatedKeys(sql: string): Promise<string[]> {
    const { insertId, affectedRows } = (await this.#send(sql))!;
    if (!insertId) return [];
    const keyOf = (row: number) => BigInt(insertId) + BigInt(row * this.#keyIncrement);
    return Array.from({ length: affectedRows }, (_, row) => String(keyOf(row)));
  }

  async call({ name, result, arguments: all }: ProcedureCall, sink: RowSink): Promise<void> {
    const texts = [];
    const returned = [];
    for (const [index, { field, value, direction }] of all.entries()) {
      const literal = this.literal(field)(value);
      const variable = `@samovar_${index}`;
      texts.push(direction === 'IN' ? literal : variable);
      if (direction === 'IN') continue;
      returned.push(variable);
      await this.#send(`SET ${variable} = ${literal}`);
    }
    const invocation = `${name}(${texts.join(', ')})`;
    if (result) returned.unshift(invocation);
    else await this.execute({ sql: `CALL ${invocation}` });
    if (returned.length > 0) await this.execute({ sql: `SELECT ${returned.join(', ')}`, sink });
  }

  pause(): void {
    this.#connection.pause();
  }

  resume(): void {
    this.#connection.resume();
  }

  /** Unlike BEGIN, this lasts past a statement that commits by itself. */
  async begin(): Promise<void> {
    if (this.#autocommits) await this.#send('SET autocommit = 0');
    this.#autocommits = false;
  }

  commit(): Promise<unknown> {
    return this.#send('COMMIT');
  }

  rollback(): Promise<unknown> {
    return this.#send('ROLLBACK');
  }

  async cancel(): Promise<void> {
    const options = new Map(this.#target.options).set('connecttimeout', CANCEL_TIMEOUT_MS);
    const other = (await connectClient({ ...this.#target, options })).promise();
    await other.query(`KILL ${this.#connection.threadId}`).finally(() => other.end());
  }

  async close(): Promise<void> {
    this.resume();
    this.#abandon?.(new Error('it was closed'));
    if (!this.isLost) await this.#connection.promise().end();
    this.#connection.destroy();
  }
}
