import type { Batch, Row } from '../rows/batch.js';
import { distinctRows, keysOf, splitByNulls, type Condition, type Part } from './conditions.js';
import type { ResultColumn, RowSink } from './dialect.js';
import { decodeRow } from './row-collector.js';
import type { Table } from './table.js';

export interface Lookup {
  columns: readonly string[];
  conditions: readonly Condition[];
  /** SQL, as the user wrote it. */
  orderBy?: string;
}

export interface Match {
  values: Row;
  /** Whether more rows than this first one matched. */
  hasOthers: boolean;
}

/** The first match for each row. Rows with the same key get the same object. */
export async function lookUp(
  table: Table,
  all: Batch,
  lookup: Lookup,
): Promise<(Match | undefined)[]> {
  const { firsts, placeOf } = distinctRows(keysOf(all, lookup.conditions));
  const matches = new Array<Match | undefined>(firsts.length).fill(undefined);
  const distinct = firsts.length === all.length ? all : all.take(firsts);
  for (const part of splitByNulls(distinct, lookup.conditions)) {
    const isJoined = table.canJoin(part.rows, part.conditions);
    const found = isJoined ? await lookUpTogether(table, part, lookup) : [];
    for (const [row, position] of part.positions.entries()) {
      // A join may meet several matches in another order than the query for one key does.
      const isSettled = isJoined && (!found[row]?.hasOthers || lookup.orderBy);
      matches[position] = isSettled ? found[row] : await lookUpAlone(table, part, row, lookup);
    }
  }
  return placeOf.map((place) => matches[place]);
}

async function lookUpTogether(table: Table, { rows, conditions }: Part, lookup: Lookup) {
  const { sql: source, where, position, parameters } = await table.joined(rows, conditions);
  const found = new Array<Match | undefined>(rows.length).fill(undefined);
  const sql = selectSql(table, lookup, position!, `JOIN ${source} ON ${where}`);
  await table.database.execute({ sql, parameters, sink: firstMatches(found) });
  return found;
}

async function lookUpAlone(table: Table, { rows, conditions }: Part, row: number, lookup: Lookup) {
  const { where, parameters } = table.single(rows, row, conditions);
  const found: (Match | undefined)[] = [];
  const sql = selectSql(table, lookup, '0', `WHERE ${where}`);
  await table.database.execute({ sql, parameters, limit: 2, sink: firstMatches(found) });
  return found[0];
}

function selectSql({ database, name }: Table, lookup: Lookup, position: string, filter: string) {
  const columns = [...lookup.columns.map((column) => database.names.quote(column)), position];
  const order = lookup.orderBy ? ` ORDER BY ${lookup.orderBy}` : '';
  return `SELECT ${columns.join(', ')} FROM ${name} ${filter}${order}`;
}

/** The last cell of each row is the position of the key that it matches. */
function firstMatches(found: (Match | undefined)[]): RowSink {
  let wanted: ResultColumn[];
  return {
    columns: (columns) => (wanted = columns.slice(0, -1)),
    row(cells) {
      const position = Number(cells[wanted.length]);
      const earlier = found[position];
      if (earlier) earlier.hasOthers = true;
      else found[position] = { values: decodeRow(wanted, cells), hasOthers: false };
    },
  };
}
