import type { Batch } from '../../../rows/batch.js';
import { BytesColumn, NULL_START, type Column } from '../../../rows/column.js';
import { compileComparison, type Comparison } from '../../../values/comparison.js';
import type { Value } from '../../../values/types.js';
import type { KeyFields } from './key-fields.js';

/** For each batch of a stream in turn, gives 1 for a row whose key is not that of the row before. */
export function compileGroupStarts(key: KeyFields): (batch: Batch) => Uint8Array {
  const comparisons = key.fields.map((field) => compileComparison(field));
  let last: Value[] | undefined;
  return (batch) => {
    const starts = new Uint8Array(batch.length);
    if (!last) starts[0] = 1;
    key.columnsOf(batch).forEach((column, part) => {
      if (last && comparisons[part](last[part], column.get(0)) !== 0) starts[0] = 1;
      markChanges(column, comparisons[part], starts);
    });
    last = key.valuesAt(batch, batch.length - 1);
    return starts;
  };
}

function markChanges(column: Column, compare: Comparison, starts: Uint8Array): void {
  const text = column instanceof BytesColumn ? column : undefined;
  for (let row = 1; row < starts.length; row++) {
    if (starts[row] === 1 || (text && repeatsBytes(text, row))) continue;
    if (compare(column.get(row - 1), column.get(row)) !== 0) starts[row] = 1;
  }
}

function repeatsBytes({ bytes, starts, ends }: BytesColumn, row: number): boolean {
  let before = starts[row - 1];
  let at = starts[row];
  if (before === NULL_START || at === NULL_START) return before === at;
  const end = ends[row];
  if (ends[row - 1] - before !== end - at) return false;
  if (before === at) return true;
  while (at < end && bytes[at] === bytes[before++]) at++;
  return at === end;
}
