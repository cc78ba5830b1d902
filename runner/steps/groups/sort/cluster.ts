import { Batch } from '../../../rows/batch.js';
import { BytesColumn, NumberColumn, type Column } from '../../../rows/column.js';
import { LazyColumn } from '../../../rows/lazy-column.js';

/** A cluster is as long as a batch, and fits in the CPU's cache. */
const CLUSTER_BITS = 12;

/**
 * Moves the rows that come close together in `order` close together in memory, and gives the same
 * order for their new places. Taking rows from all over a large batch would miss the CPU's cache
 * for every cell. It overwrites the batch and `order`.
 */
export function clusterRows(rows: Batch, order: Uint32Array): Batch {
  if (rows.length >>> CLUSTER_BITS < 2) return rows;
  const places = placesOf(order);
  for (let i = 0; i < order.length; i++) order[i] = places[order[i]];
  const spare = new ArrayBuffer(rows.length * Float64Array.BYTES_PER_ELEMENT);
  const columns = rows.columns.map((column) => moveColumn(column, places, spare));
  return new Batch(rows.layout, columns, rows.length);
}

/** Rows keep their order within a cluster, so that moving them writes to few places at a time. */
function placesOf(order: Uint32Array): Uint32Array {
  const places = new Uint32Array(order.length);
  for (let i = 0; i < order.length; i++) places[order[i]] = i >>> CLUSTER_BITS;
  const next = new Uint32Array((order.length >>> CLUSTER_BITS) + 1).map(
    (_, i) => i << CLUSTER_BITS,
  );
  for (let row = 0; row < places.length; row++) places[row] = next[places[row]]++;
  return places;
}

function moveColumn(column: Column, places: Uint32Array, spare: ArrayBuffer): Column {
  const { length } = column;
  const own = column instanceof LazyColumn ? column.text : column;
  if (own instanceof NumberColumn) {
    move(own.numbers, places, new Float64Array(spare, 0, length));
    if (own.nulls.includes(1)) move(own.nulls, places, new Uint8Array(spare, 0, length));
    return column;
  }
  if (own instanceof BytesColumn) {
    move(own.starts, places, new Int32Array(spare, 0, length));
    move(own.ends, places, new Int32Array(spare, 0, length));
    return column;
  }
  const sources = new Uint32Array(spare, 0, length);
  for (let row = 0; row < length; row++) sources[places[row]] = row;
  return column.take(sources);
}

function move<T extends Float64Array | Int32Array | Uint8Array>(
  cells: T,
  places: Uint32Array,
  spare: T,
): void {
  for (let row = 0; row < places.length; row++) spare[places[row]] = cells[row];
  cells.set(spare);
}
