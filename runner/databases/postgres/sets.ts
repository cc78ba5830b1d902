import { parameter } from '../binding.js';
import type { BoundColumn, JoinOperations, RowSink, RowSource, SetOperations } from '../dialect.js';
import { encodeArray } from './binary.js';
import type { PostgresSession } from './session.js';
import { compileText, OID, parameterType } from './types.js';

const TEXT_TYPES = [OID.text, OID.varchar, OID.bpchar];

/** By parameter type, the columns in which its text means what JDBC's typed value would. */
const COPIES_INTO: Record<string, number[]> = {
  varchar: TEXT_TYPES,
  int8: [OID.int2, OID.int4, OID.int8, OID.numeric, OID.float8, ...TEXT_TYPES],
  float8: [OID.float8],
  numeric: [OID.numeric, OID.float8, ...TEXT_TYPES],
  bool: [OID.bool],
  bytea: [OID.bytea],
};

/** COPY passes over rules, and refuses views and row security. */
const TAKES_COPY = `
  SELECT 'yes' FROM pg_class c
  WHERE oid = CAST(? AS regclass) AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity`;

/** Rows go in by COPY, and are joined as arrays, so that no temporary table is needed. */
export class PostgresSets implements SetOperations, JoinOperations {
  readonly #session: PostgresSession;
  readonly #takesCopy = new Map<string, boolean>();
  readonly #typeNames = new Map<string | number, string>();

  constructor(session: PostgresSession) {
    this.#session = session;
  }

  canRollBack(): Promise<boolean> {
    return Promise.resolve(true);
  }

  async insert(table: string, columns: BoundColumn[]): Promise<void> {
    if (await this.#canCopy(table, columns)) return this.#session.copy(table, columns);
    await this.#session.execute(await this.#insertFromArrays(table, columns));
  }

  async insertReturningKeys(table: string, columns: BoundColumn[], key: string, sink: RowSink) {
    const { sql, parameters } = await this.#insertFromArrays(table, columns);
    await this.#session.execute({ sql: `${sql} RETURNING ${key}`, parameters, sink });
  }

  async #insertFromArrays(table: string, columns: BoundColumn[]) {
    const { sql, parameters, cells } = await this.source(table, columns);
    const names = columns.map(({ name }) => name).join(', ');
    const insert = `INSERT INTO ${table} (${names}) SELECT ${cells.join(', ')} FROM ${sql}`;
    return { sql: insert, parameters };
  }

  async #canCopy(table: string, columns: BoundColumn[]): Promise<boolean> {
    if (!this.#takesCopy.has(table)) {
      const found = await this.#session.ask(TAKES_COPY, [parameter('String', table)]);
      this.#takesCopy.set(table, found.length > 0);
    }
    const needsNoCast = ({ field, target }: BoundColumn) => {
      const type = parameterType(field, this.#session.target);
      return !type || COPIES_INTO[type].includes(target.sqlType as number);
    };
    return this.#takesCopy.get(table)! && columns.every(needsNoCast);
  }

  async source(_table: string, columns: BoundColumn[]): Promise<RowSource> {
    const arrays = columns.map((column) => this.#arrayOf(column));
    const names = columns.map((_, index) => `samovar_${index}`);
    const cells = [];
    for (const [index, name] of names.entries()) {
      cells.push(arrays[index].type ? name : await this.asKey(name, columns[index]));
    }
    // A subquery hides an array's size. Taking it for small, the planner uses the table's index
    // where there is one, and does not read the whole table again for each set.
    const items = arrays.map(({ type = 'text' }) => `(SELECT CAST(? AS ${type}[]))`);
    return {
      sql: `unnest(${items.join(', ')}) WITH ORDINALITY AS samovar_rows (${names.join(', ')}, samovar_n)`,
      parameters: arrays.map(({ value }) => parameter('None', value)),
      cells,
      position: 'samovar_n - 1',
    };
  }

  /** With no type, its items are text that is yet to be cast to the column's type. */
  #arrayOf(column: BoundColumn): { type?: string; value: Buffer | string } {
    const declared = parameterType(column.field, this.#session.target);
    const builtIn = Object.entries(OID).find(([name, oid]) =>
      declared ? name === declared : oid === column.target.sqlType,
    );
    const binary = builtIn && encodeArray(column, builtIn[1]);
    return binary
      ? { type: builtIn[0], value: binary }
      : { type: declared, value: arrayText(column) };
  }

  async asKey(cell: string, { target: { sqlType } }: BoundColumn): Promise<string> {
    if (!this.#typeNames.has(sqlType)) {
      const [[name]] = await this.#session.ask(`SELECT format_type(${sqlType}, -1)`);
      this.#typeNames.set(sqlType, name);
    }
    return `CAST(${cell} AS ${this.#typeNames.get(sqlType)})`;
  }

  update(table: string, source: string, assignments: string, where: string): string {
    return `UPDATE ${table} SET ${assignments} FROM ${source} WHERE ${where}`;
  }

  delete(table: string, source: string, where: string): string {
    return `DELETE FROM ${table} USING ${source} WHERE ${where}`;
  }
}

function arrayText({ field, values }: BoundColumn): string {
  const toText = compileText(field);
  const isBare = ['Integer', 'Number', 'BigNumber', 'Boolean'].includes(field.type);
  const items = new Array<string>(values.length);
  for (let row = 0; row < items.length; row++) {
    const value = values.get(row);
    if (value === null) items[row] = 'NULL';
    else items[row] = isBare ? toText(value) : `"${toText(value).replace(/["\\]/g, '\\$&')}"`;
  }
  return `{${items.join(',')}}`;
}
