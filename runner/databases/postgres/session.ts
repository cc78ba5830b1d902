import type { Client } from 'pg';
import { messageOf } from '../../errors.js';
import { asBuffer } from '../../values/charsets.js';
import type {
  BoundColumn,
  Parameter,
  ProcedureCall,
  RowSink,
  Session,
  Statement,
} from '../dialect.js';
import { RowCollector } from '../row-collector.js';
import { lexer, quotedPattern, requireParameterCount, splitAt } from '../sql-text.js';
import type { Target } from '../target.js';
import { compileCopyBinary } from './binary.js';
import { cancelStatement, connectClient } from './connect.js';
import type { SendPiece } from './copy-pieces.js';
import { encodeCopyText } from './copy-text.js';
import { exchange, type Request, type Wire } from './exchange.js';
import { PostgresSets } from './sets.js';
import { compileText, parameterType } from './types.js';

/** `??` is JDBC's way to write an operator's `?`. */
const TOKENS = lexer(
  String.raw`\?\??|;`,
  String.raw`(?<![\w$])[eE]${quotedPattern("'", true)}`,
  String.raw`(?<![\w$])(\$(?:[A-Za-z_]\w*)?\$)[^]*?\1`,
  quotedPattern("'", false),
  quotedPattern('"', false),
);

/** Redshift speaks the protocol as version 8, and has neither COPY FROM STDIN nor arrays. */
const FIRST_VERSION_WITH_SETS = 9.5;

/** pg sends a Buffer in the binary format, and all else as text. */
function wireValue({ field, value }: Parameter): Buffer | string | null {
  if (value === null) return null;
  return value instanceof Uint8Array ? asBuffer(value) : compileText(field)(value);
}

export class PostgresSession implements Session {
  isLost = false;
  sets?: PostgresSets;
  joins?: PostgresSets;
  readonly target: Target;
  readonly #client: Client;
  #lossCause?: Error;

  private constructor(client: Client, target: Target) {
    this.#client = client;
    this.target = target;
    client.on('error', (error) => {
      this.isLost = true;
      this.#lossCause ??= error;
    });
  }

  static async open(target: Target): Promise<PostgresSession> {
    const session = new PostgresSession(await connectClient(target), target);
    const [[version]] = await session.ask('SELECT version()');
    const number = Number(/\d+(\.\d+)?/.exec(version)?.[0]);
    if (number >= FIRST_VERSION_WITH_SETS) session.sets = session.joins = new PostgresSets(session);
    return session;
  }

  /** For our own queries, whose columns are all text. */
  async ask(sql: string, parameters?: Statement['parameters']): Promise<string[][]> {
    const sink = new RowCollector();
    await this.execute({ sql, parameters, sink });
    return sink.drain().rows() as string[][];
  }

  async execute(statement: Statement): Promise<number> {
    const { sql, parameters = [], limit, sink } = statement;
    if (sql.includes('\0')) throw new Error('the SQL holds a zero byte');
    const isSimple = parameters.length === 0 && !limit;
    const send = isSimple ? (wire: Wire) => wire.query(sql) : this.#bind(statement);
    return Number(/\d+$/.exec(await this.#exchange({ send, sink }))?.[0] ?? 0);
  }

  /** As JDBC does, sends each statement of the text with its own parameters, and one Sync. */
  #bind({ sql, parameters = [], limit = 0 }: Statement): Request['send'] {
    const split = (text: string) => (parameters.length > 0 ? splitAt('?', text, TOKENS) : [text]);
    const statements = splitAt(';', sql, TOKENS).map(split);
    const marks = statements.reduce((sum, pieces) => sum + pieces.length - 1, 0);
    requireParameterCount(marks, parameters.length);
    const left = [...parameters];
    const messages = statements.map((pieces) => {
      const own = left.splice(0, pieces.length - 1);
      const text = pieces.reduce((filled, piece, number) => {
        const type = parameterType(own[number - 1].field, this.target);
        return `${filled}${type ? `($${number}::${type})` : ` $${number} `}${piece}`;
      });
      return {
        text: text.replace(TOKENS, (token) => (token === '??' ? '?' : token)),
        values: own.map(wireValue) as string[],
      };
    });
    return (wire) => {
      wire.stream.cork();
      for (const { text, values } of messages) {
        wire.parse({ name: '', text, types: [] }, true);
        wire.bind({ values }, true);
        wire.describe({ type: 'P' }, true);
        wire.execute({ rows: String(limit) }, true);
      }
      wire.sync();
      wire.stream.uncork();
    };
  }

  async copy(table: string, columns: BoundColumn[]): Promise<void> {
    const names = columns.map(({ name }) => name).join(', ');
    const sql = `COPY ${table} (${names}) FROM STDIN`;
    const binary = compileCopyBinary(columns);
    let sent = 0;
    if (binary) await this.#copyIn(`${sql} (FORMAT binary)`, (send) => (sent = binary(send)));
    if (sent === columns[0].values.length) return;
    await this.#copyIn(sql, (send) => encodeCopyText(columns, sent, send));
  }

  async #copyIn(sql: string, encode: (send: SendPiece) => unknown): Promise<void> {
    const send = (wire: Wire) => {
      // A server that refuses the statement drops the data that follows it.
      wire.query(sql);
      try {
        encode((piece) => wire.sendCopyFromChunk(piece));
        wire.endCopyFrom();
      } catch (error) {
        wire.sendCopyFail(messageOf(error));
      }
    };
    await this.#exchange({ send, sendsRows: true });
  }

  async #exchange(request: Request): Promise<string> {
    if (this.#lossCause) throw this.#lossCause;
    try {
      return await exchange(this.#client, request, this.target.traits);
    } catch (error) {
      // Classes 08 and 57P are what the server says as it ends a connection.
      if (/^(08|57P)/.test((error as { code?: string }).code ?? '')) this.isLost = true;
      throw error;
    }
  }

  async insertReturningKey(statement: Statement, column = '*'): Promise<void> {
    await this.execute({ ...statement, sql: `${statement.sql} RETURNING ${column}` });
  }

  async call({ name, arguments: all }: ProcedureCall, sink: RowSink): Promise<void> {
    const parameters = all.filter(({ direction }) => direction !== 'OUT');
    const sql = `SELECT * FROM ${name}(${parameters.map(() => '?').join(', ')}) AS result`;
    await this.execute({ sql, parameters, sink });
  }

  pause(): void {
    this.#client.connection.stream.pause();
  }

  resume(): void {
    this.#client.connection.stream.resume();
  }

  begin(): Promise<unknown> {
    return this.execute({ sql: 'BEGIN' });
  }

  async commit(): Promise<void> {
    const tag = await this.#exchange({ send: (wire) => wire.query('COMMIT') });
    if (tag !== 'COMMIT') throw new Error('the transaction had failed, and was rolled back');
  }

  rollback(): Promise<unknown> {
    return this.execute({ sql: 'ROLLBACK' });
  }

  cancel(): Promise<void> {
    return cancelStatement(this.#client);
  }

  close(): Promise<void> {
    this.resume();
    return this.#client.end();
  }
}
