import { BytesColumn, NumberColumn, type Column } from '../../../rows/column.js';
import { compileComparison } from '../../../values/comparison.js';
import type { Key } from '../../../values/keys.js';
import { compileExactKey } from '../keys/exact-key.js';
import type { Field, Value } from '../../../values/types.js';
import { compileColumnNumbers } from '../keys/key-index.js';

/** For each row a number below `count`, in the order of its value. */
interface Ranks {
  ofRow: Int32Array;
  count: number;
}

/**
 * The positions of rows in key order. Rows with equal keys stay in the order they came in.
 * The columns must be the caller's own, since their spans are rewritten.
 */
export function sortedOrder(
  fields: readonly Field[],
  columns: readonly Column[],
  length: number,
): Uint32Array {
  let order = new Uint32Array(length);
  let spare = new Uint32Array(length);
  for (let row = 0; row < length; row++) order[row] = row;
  for (let part = fields.length - 1; part >= 0; part--) {
    const [field, column] = [fields[part], columns[part]];
    const ranks = column instanceof NumberColumn ? rankNumbers(field, column) : rank(field, column);
    distribute(order, ranks, spare);
    [order, spare] = [spare, order];
  }
  return order;
}

/** A counting sort, which is stable. */
function distribute(order: Uint32Array, { ofRow, count }: Ranks, target: Uint32Array): void {
  const next = new Uint32Array(count + 1);
  for (let row = 0; row < ofRow.length; row++) next[ofRow[row] + 1]++;
  for (let rank = 1; rank < count; rank++) next[rank] += next[rank - 1];
  for (let i = 0; i < order.length; i++) target[next[ofRow[order[i]]]++] = order[i];
}

/** Compares only distinct values, of which there are often few. */
function rank(field: Field, column: Column): Ranks {
  const keyOf = compileExactKey(field);
  const ids = new Map<Key, number>();
  const values: Value[] = [];
  const ofRow = compileColumnNumbers((value) => {
    const key = keyOf(value);
    let id = ids.get(key);
    if (id === undefined) ids.set(key, (id = values.push(value) - 1));
    return id;
  })(column);
  if (column instanceof BytesColumn) shareRepeats(column, ofRow, values.length);

  const compare = compileComparison(field);
  const sorted = [...values.keys()].sort((a, b) => compare(values[a], values[b]));
  const rankOfId = new Int32Array(values.length);
  for (let i = 1; i < sorted.length; i++) {
    const step = compare(values[sorted[i - 1]], values[sorted[i]]) === 0 ? 0 : 1;
    rankOfId[sorted[i]] = rankOfId[sorted[i - 1]] + step;
  }
  for (let row = 0; row < ofRow.length; row++) ofRow[row] = rankOfId[ofRow[row]];
  return { ofRow, count: values.length };
}

/** Points equal texts at one span, so that later steps find them equal without reading them. */
function shareRepeats({ starts, ends }: BytesColumn, ids: Int32Array, count: number): void {
  const spans = new Int32Array(count * 2);
  for (let row = 0, seen = 0; row < ids.length; row++) {
    const at = ids[row] * 2;
    if (ids[row] === seen) {
      spans[at] = starts[row];
      spans[at + 1] = ends[row];
      seen++;
    }
    starts[row] = spans[at];
    ends[row] = spans[at + 1];
  }
}

/** Rank 0 is that of null. */
function rankNumbers(field: Field, column: NumberColumn): Ranks {
  const { numbers, nulls, length } = column;
  const { rankOf, count } = rankByOffset(column) ?? rankBySearch(column);
  const ofRow = new Int32Array(length);
  for (let row = 0; row < length; row++) {
    const rank = nulls[row] === 1 ? 0 : rankOf(numbers[row]) + 1;
    ofRow[row] = field.descending ? count - rank : rank;
  }
  return { ofRow, count: count + 1 };
}

interface NumberRanking {
  rankOf: (value: number) => number;
  count: number;
}

/** Whole numbers that lie close together, as ids do, are their own ranks. */
function rankByOffset({ numbers, nulls, length }: NumberColumn): NumberRanking | undefined {
  let least = Infinity;
  let greatest = -Infinity;
  for (let row = 0; row < length; row++) {
    if (nulls[row] === 1) continue;
    const value = numbers[row];
    if (!Number.isSafeInteger(value) || Object.is(value, -0)) return undefined;
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  const count = Math.max(0, greatest - least + 1);
  return count > length * 2 ? undefined : { rankOf: (value) => value - least, count };
}

/** A Float64Array sorts as Java's `Double.compare` does: -0 before 0, and NaN last. */
function rankBySearch({ numbers }: NumberColumn): NumberRanking {
  const distinct = numbers.slice().sort();
  let count = 0;
  for (let i = 0; i < distinct.length; i++) {
    if (i === 0 || !Object.is(distinct[i], distinct[count - 1])) distinct[count++] = distinct[i];
  }
  const rankOf = (value: number): number => {
    if (Number.isNaN(value)) return count - 1;
    let low = 0;
    for (let high = count - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (distinct[middle] < value) low = middle + 1;
      else high = middle;
    }
    return Object.is(distinct[low], value) ? low : low + 1;
  };
  return { rankOf, count };
}
