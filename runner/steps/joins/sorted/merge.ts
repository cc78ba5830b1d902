import type { Batch } from '../../../rows/batch.js';
import { RowGatherer } from '../../../rows/gather.js';
import type { Layout } from '../../../rows/layout.js';
import { compileKeyComparison, type Cursor } from './cursor.js';

interface Head {
  cursor: Cursor;
  position: number;
}

interface MergeOptions {
  /** Whether equal keys come in the order of the cursors, or as Kettle's SortedMerge has them. */
  stable: boolean;
  batchRows: number;
}

/** Interleaves sorted streams, whose cursors are loaded. */
export async function* mergeSorted(
  cursors: readonly Cursor[],
  layout: Layout,
  { stable, batchRows }: MergeOptions,
): AsyncGenerator<Batch> {
  const heads = cursors.flatMap((cursor, position) => (cursor.isDone ? [] : { cursor, position }));
  const compareKeys = compileKeyComparison(heads.at(0)?.cursor.key.fields ?? []);
  const compare = (a: Head, b: Head) =>
    compareKeys(a.cursor, b.cursor) || (stable ? a.position - b.position : 0);
  heads.sort(compare);
  const gatherer = new RowGatherer(layout);
  while (heads.length > 0) {
    const { cursor } = heads[0];
    gatherer.add(cursor.batch, cursor.row);
    if (gatherer.length >= batchRows) yield gatherer.drain();
    if (cursor.advance()) await cursor.load();
    if (cursor.isDone) heads.shift();
    else sinkFirst(heads, compare);
  }
  if (gatherer.length > 0) yield gatherer.drain();
}

/** Moves the first head to its place among the rest, ahead of the first equal one that it meets. */
function sinkFirst(heads: Head[], compare: (a: Head, b: Head) => number): void {
  const moved = heads[0];
  let [low, high] = [1, heads.length - 1];
  while (low <= high) {
    const middle = (low + high) >>> 1;
    const order = compare(heads[middle], moved);
    if (order < 0) low = middle + 1;
    else high = middle - 1;
    if (order === 0) low = middle;
  }
  for (let at = 1; at < low; at++) heads[at - 1] = heads[at];
  heads[low - 1] = moved;
}
