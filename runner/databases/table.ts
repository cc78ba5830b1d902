import { failed } from '../errors.js';
import type { Batch } from '../rows/batch.js';
import type { Integer } from '../values/integer.js';
import {
  conditionSql,
  distinctRows,
  keysOf,
  operandsOf,
  roundsOf,
  splitByNulls,
  type Condition,
  type Mapping,
} from './conditions.js';
import type { Database } from './database.js';
import type { BoundColumn, Parameter, ResultColumn, RowSource } from './dialect.js';
import { RowCollector } from './row-collector.js';
import { integersOf } from './sequences.js';

/** A FROM item, a WHERE clause and their parameters, for one row or joined to many. */
interface Selection extends Omit<RowSource, 'position'> {
  where: string;
  position?: string;
}

/** Writes to one table: in one statement where the server can, and else row by row. */
export class Table {
  readonly database: Database;
  /** Quoted, with its schema. */
  readonly name: string;
  readonly #types = new Map<string, ResultColumn>();
  #canRollBack?: boolean;

  constructor(database: Database, schema: string, table: string) {
    this.database = database;
    this.name = database.names.table(schema, table);
  }

  async canRollBack(): Promise<boolean> {
    const { sets } = this.database.session;
    return (this.#canRollBack ??=
      !sets || (await this.database.use(() => sets.canRollBack(this.name))));
  }

  /** Whether many rows can be written at once, and again one by one if that fails. */
  async takesSets(): Promise<boolean> {
    return this.database.session.sets !== undefined && this.canRollBack();
  }

  /** The same for work that finds rows by key. */
  async takesKeyedSets(): Promise<boolean> {
    return this.database.session.joins !== undefined && this.canRollBack();
  }

  async typesOf(columns: readonly string[]): Promise<ResultColumn[]> {
    const unknown = columns.filter((column) => !this.#types.has(column));
    if (unknown.length > 0) {
      const types = await this.database.describe(this.name, this.#quoted(unknown));
      unknown.forEach((column, index) => this.#types.set(column, types[index]));
    }
    return columns.map((column) => this.#types.get(column)!);
  }

  async empty(verb: 'TRUNCATE TABLE' | 'DELETE FROM'): Promise<void> {
    await this.database.execute({ sql: `${verb} ${this.name}` });
  }

  async insert(rows: Batch, mappings: readonly Mapping[]): Promise<void> {
    const { sets } = this.database.session;
    if (sets && rows.length > 1 && mappings.length > 0) {
      const columns = await this.#bind(rows, mappings);
      return this.database.use(() => sets.insert(this.name, columns));
    }
    for (let row = 0; row < rows.length; row++) {
      const parameters = parametersOf(rows, row, mappings);
      await this.database.execute({ sql: this.#insertSql(mappings), parameters });
    }
  }

  async insertReturningKeys(
    rows: Batch,
    mappings: readonly Mapping[],
    column?: string,
  ): Promise<Integer[]> {
    const { binder, names } = this.database;
    const { sets } = this.database.session;
    if (sets?.insertReturningKeys && column && rows.length > 1) {
      const [columns, sink] = [await this.#bind(rows, mappings), new RowCollector()];
      await this.database.use(() =>
        sets.insertReturningKeys!(this.name, columns, names.quote(column), sink),
      );
      return this.#generatedKeys(sink, rows.length);
    }
    const keys = [];
    for (let row = 0; row < rows.length; row++) {
      const parameters = parametersOf(rows, row, mappings).map((one) => binder.parameter(one));
      const sink = new RowCollector();
      const statement = { sql: this.#insertSql(mappings), parameters, sink };
      await this.database.use((session) =>
        session.insertReturningKey(statement, column && names.quote(column)),
      );
      keys.push(...this.#generatedKeys(sink, 1));
    }
    return keys;
  }

  #generatedKeys(sink: RowCollector, count: number): Integer[] {
    const keys = sink.length === count ? integersOf(sink.drain()) : [null];
    if (keys.includes(null)) throw failed(`the table ${this.name} generated no key`);
    return keys as Integer[];
  }

  #insertSql(mappings: readonly Mapping[]): string {
    const columns = this.#quoted(mappings.map(({ column }) => column));
    const marks = columns.map(() => '?');
    return `INSERT INTO ${this.name} (${columns.join(', ')}) VALUES (${marks.join(', ')})`;
  }

  /** Rows with the same key are applied in order. Several rows must pass `tellsKeysApart`. */
  async update(
    rows: Batch,
    mappings: readonly Mapping[],
    conditions: readonly Condition[],
  ): Promise<void> {
    const columns = this.#quoted(mappings.map(({ column }) => column));
    for (const round of roundsOf(keysOf(rows, conditions))) {
      for await (const selection of this.#selections(
        round.length < rows.length ? rows.take(round) : rows,
        conditions,
        mappings,
      )) {
        const { sql: source, cells, where, parameters } = selection;
        const assignments = columns.map((name, index) => `${name} = ${cells[index]}`).join(', ');
        const sql = source
          ? this.database.session.joins!.update(this.name, source, assignments, where)
          : `UPDATE ${this.name} SET ${assignments} WHERE ${where}`;
        await this.database.execute({ sql, parameters });
      }
    }
  }

  /** Gives the number of rows that it deleted. */
  async delete(rows: Batch, conditions: readonly Condition[]): Promise<number> {
    let count = 0;
    for await (const { sql: source, where, parameters } of this.#selections(rows, conditions)) {
      const sql = source
        ? this.database.session.joins!.delete(this.name, source, where)
        : `DELETE FROM ${this.name} WHERE ${where}`;
      count += await this.database.execute({ sql, parameters });
    }
    return count;
  }

  /** False if the server takes two different keys for one, as it may `a` and `A`. */
  async tellsKeysApart(all: Batch, conditions: readonly Condition[]): Promise<boolean> {
    const operands = operandsOf(conditions);
    const types = await this.typesOf(operands.map(({ column }) => column));
    const isWhole = ({ field }: Mapping, index: number) =>
      all.layout.fields[field].type === 'Integer' && types[index].field.type === 'Integer';
    if (operands.every(isWhole)) return true;
    const rows = all.take(distinctRows(keysOf(all, conditions)).firsts);
    const columns = await this.#bind(rows, operands, true);
    const { sql, parameters } = await this.database.use(async ({ joins }) => {
      const source = await joins!.source(this.name, columns);
      const keys = [];
      for (const [index, cell] of source.cells.entries()) {
        keys.push(`${await joins!.asKey(cell, columns[index])} AS k${index}`);
      }
      return { ...source, sql: `SELECT DISTINCT ${keys.join(', ')} FROM ${source.sql}` };
    });
    const counted = await this.database.query(`SELECT COUNT(*) FROM (${sql}) AS d`, parameters);
    return counted.columns[0].get(0) === rows.length;
  }

  /** Whether one join can stand for a statement for each of the rows. */
  canJoin(rows: Batch, conditions: readonly Condition[]): boolean {
    const hasEquality = conditions.some(({ operator }) => operator === '=');
    return this.database.session.joins !== undefined && rows.length > 2 && hasEquality;
  }

  async *#selections(all: Batch, given: readonly Condition[], values: readonly Mapping[] = []) {
    for (const { rows, conditions } of splitByNulls(all, given)) {
      if (this.canJoin(rows, conditions)) yield await this.joined(rows, conditions, values);
      else
        for (let row = 0; row < rows.length; row++)
          yield this.single(rows, row, conditions, values);
    }
  }

  single(
    rows: Batch,
    row: number,
    conditions: readonly Condition[],
    values: readonly Mapping[] = [],
  ): Selection {
    const operands = operandsOf(conditions);
    return {
      sql: '',
      cells: values.map(() => '?'),
      where: this.#where(
        conditions,
        operands.map(() => '?'),
      ),
      parameters: parametersOf(rows, row, [...values, ...operands]),
    };
  }

  async joined(
    rows: Batch,
    conditions: readonly Condition[],
    values: readonly Mapping[] = [],
  ): Promise<Selection> {
    const keys = await this.#bind(rows, operandsOf(conditions), true);
    const columns = [...(await this.#bind(rows, values)), ...keys];
    const source = await this.database.use(({ joins }) => joins!.source(this.name, columns));
    return { ...source, where: this.#where(conditions, source.cells.slice(values.length)) };
  }

  #where(conditions: readonly Condition[], cells: string[]): string {
    if (conditions.length === 0) throw failed('it has no key to find rows by');
    const tests = conditions.map(({ column, operator, fields }) =>
      conditionSql(this.database.names.quote(column), operator, cells.splice(0, fields.length)),
    );
    return tests.join(' AND ');
  }

  async #bind(rows: Batch, mappings: readonly Mapping[], isKey = false): Promise<BoundColumn[]> {
    const { binder, names } = this.database;
    const types = await this.typesOf(mappings.map(({ column }) => column));
    return mappings.map(({ column, field }, index) => ({
      ...binder.column(rows.layout.fields[field], rows.columns[field]),
      name: names.quote(column),
      target: types[index],
      isKey,
    }));
  }

  #quoted(columns: readonly string[]): string[] {
    return columns.map((column) => this.database.names.quote(column));
  }
}

export function parametersOf(
  rows: Batch,
  row: number,
  fields: readonly { field: number }[],
): Parameter[] {
  return fields.map(({ field }) => ({
    field: rows.layout.fields[field],
    value: rows.columns[field].get(row),
  }));
}
