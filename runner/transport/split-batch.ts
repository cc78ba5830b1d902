import type { Batch } from '../rows/batch.js';
import { BytesColumn, NULL_START, ValueColumn, type Column } from '../rows/column.js';
import { LazyColumn } from '../rows/lazy-column.js';

const MOST_BYTES = 4 * 1024 * 1024;

/** Halves a batch of large rows until each part is small or is one row. Parts are never empty. */
export function splitLargeBatch(batch: Batch): Batch[] {
  const bytes = batch.columns.reduce((sum, column) => sum + textSizeOf(column), 0);
  if (batch.length <= 1 || bytes <= MOST_BYTES) return [batch];
  const middle = batch.length >>> 1;
  return [batch.slice(0, middle), batch.slice(middle)].flatMap(splitLargeBatch);
}

/** Roughly how many bytes its texts and binaries take. Other values are always small. */
function textSizeOf(column: Column): number {
  if (column instanceof LazyColumn) return textSizeOf(column.text);
  let size = 0;
  if (column instanceof BytesColumn) {
    const { starts, ends } = column;
    for (let row = 0; row < starts.length; row++) {
      if (starts[row] !== NULL_START) size += ends[row] - starts[row];
    }
  } else if (column instanceof ValueColumn) {
    for (const value of column.values) {
      if (typeof value === 'string' || value instanceof Uint8Array) size += value.length;
    }
  }
  return size;
}
