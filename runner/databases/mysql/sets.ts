import type { Value } from '../../values/types.js';
import type { BoundColumn, JoinOperations, RowSink, RowSource, SetOperations } from '../dialect.js';
import type { MysqlSession } from './session.js';
import { GENERATED_KEY } from './types.js';

/** Under the smallest max_allowed_packet that servers come with, however the text encodes. */
const INSERT_LENGTH = 300_000;

const WITHOUT_TRANSACTIONS = /^\) ENGINE=(?!InnoDB|RocksDB|TokuDB|ndbcluster)/im;

/** Rows go in by long INSERTs, and are joined as a UNION, so that no temporary table is needed. */
export class MysqlSets implements SetOperations, JoinOperations {
  readonly #session: MysqlSession;
  readonly #collations = new Map<string, string[]>();

  constructor(session: MysqlSession) {
    this.#session = session;
  }

  async canRollBack(table: string): Promise<boolean> {
    // A user who may not see the definition most likely writes to the default engine.
    const [, definition] = await this.#session.ask(`SHOW CREATE TABLE ${table}`).catch(() => []);
    return typeof definition !== 'string' || !WITHOUT_TRANSACTIONS.test(definition);
  }

  insert(table: string, columns: BoundColumn[]): Promise<void> {
    return this.#insertWith((sql) => this.#session.execute({ sql }), table, columns);
  }

  insertReturningKeys(table: string, columns: BoundColumn[], _key: string, sink: RowSink) {
    sink.columns([GENERATED_KEY]);
    const send = async (sql: string) => {
      for (const key of await this.#session.generatedKeys(sql)) sink.row([key]);
    };
    return this.#insertWith(send, table, columns);
  }

  async #insertWith(
    send: (sql: string) => Promise<unknown>,
    table: string,
    columns: BoundColumn[],
  ) {
    const head = `INSERT INTO ${table} (${columns.map(({ name }) => name).join(', ')}) VALUES `;
    const writers = columns.map(({ field }) => this.#session.literal(field));
    const count = columns[0].values.length;
    let running: Promise<unknown> | undefined;
    let tuples = '';
    try {
      for (let row = 0; row < count; row++) {
        tuples += `${tuples === '' ? '' : ','}(${cellsOf(columns, writers, row)})`;
        if (tuples.length < INSERT_LENGTH && row < count - 1) continue;
        await running;
        running = send(head + tuples);
        tuples = '';
      }
    } finally {
      await running;
    }
  }

  async source(table: string, columns: BoundColumn[]): Promise<RowSource> {
    const writers = columns.map((column) => this.#unionWriter(column));
    const names = columns.map((_, index) => `samovar_${index}`);
    const first = columns.map(({ values }, i) => `${writers[i](values.get(0))} AS ${names[i]}`);
    let union = `SELECT 0 AS samovar_n, ${first.join(', ')}`;
    for (let row = 1; row < columns[0].values.length; row++) {
      union += ` UNION ALL SELECT ${row},${cellsOf(columns, writers, row)}`;
    }
    const cells = [];
    for (const [index, column] of columns.entries()) {
      const isText = column.field.type === 'String' && column.target.field.type === 'String';
      const name = names[index];
      cells.push(column.isKey && isText ? await this.#collated(name, table, column.name) : name);
    }
    return { sql: `(${union}) AS samovar_rows`, parameters: [], cells, position: 'samovar_n' };
  }

  /** A UNION gives all its numbers one scale, which would show in a text column. */
  #unionWriter({ field, target, isKey }: BoundColumn): (value: Value) => string {
    const write = this.#session.literal(field);
    const isDecimal = field.type === 'Number' || field.type === 'BigNumber';
    if (isKey || !isDecimal || target.field.type !== 'String') return write;
    return (value) => (value === null ? 'NULL' : `'${write(value)}'`);
  }

  /** A literal takes the collation of the column that it meets. A column of a UNION does not. */
  async #collated(cell: string, table: string, column: string): Promise<string> {
    const sql = `SELECT CHARSET(MAX(${column})), COLLATION(MAX(${column})) FROM ${table} WHERE 1 = 0`;
    if (!this.#collations.has(sql)) {
      this.#collations.set(sql, (await this.#session.ask(sql)) as string[]);
    }
    const [charset, collation] = this.#collations.get(sql)!;
    const converted = `CONVERT(${cell} USING ${charset})`;
    // A character that the column cannot hold becomes "?", and must not match a real one.
    const isWhole = `HEX(CONVERT(${converted} USING utf8mb4)) = HEX(${cell})`;
    const exact = charset === 'utf8mb4' ? converted : `IF(${isWhole}, ${converted}, NULL)`;
    return `${exact} COLLATE ${collation}`;
  }

  asKey(cell: string, { field, target }: BoundColumn): Promise<string> {
    const { type } = target.field;
    if (type === 'Date') return Promise.resolve(`CAST(${cell} AS DATE)`);
    if (type === 'Timestamp') return Promise.resolve(`CAST(${cell} AS DATETIME)`);
    const isNumeric = type !== 'String' && type !== 'Binary';
    return Promise.resolve(isNumeric && field.type !== type ? `ROUND(${cell} + 0)` : cell);
  }

  update(table: string, source: string, assignments: string, where: string): string {
    return `UPDATE ${table} JOIN ${source} ON ${where} SET ${assignments}`;
  }

  delete(table: string, source: string, where: string): string {
    return `DELETE ${table} FROM ${table} JOIN ${source} ON ${where}`;
  }
}

function cellsOf(columns: BoundColumn[], writers: ((value: Value) => string)[], row: number) {
  let text = writers[0](columns[0].values.get(row));
  for (let index = 1; index < columns.length; index++) {
    text += `,${writers[index](columns[index].values.get(row))}`;
  }
  return text;
}
