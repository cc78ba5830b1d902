import type { Value } from '../values/types.js';
import { ValueColumn, type Column, type RowIndices } from './column.js';
import type { Layout } from './layout.js';

export type Row = Value[];

/** How many rows a step should put in a batch that it makes. */
export const BATCH_ROWS = 4096;

/** Rows of one layout, held as columns. A batch never changes. */
export class Batch {
  readonly layout: Layout;
  readonly columns: readonly Column[];
  readonly length: number;

  constructor(layout: Layout, columns: readonly Column[], length: number) {
    this.layout = layout;
    this.columns = columns;
    this.length = length;
  }

  /** A row shorter than the layout ends in nulls. */
  static fromRows(layout: Layout, rows: readonly (readonly Value[])[]): Batch {
    const columns = layout.fields.map(
      (_, field) => new ValueColumn(rows.map((row) => row[field] ?? null)),
    );
    return new Batch(layout, columns, rows.length);
  }

  static empty(layout: Layout): Batch {
    return Batch.fromRows(layout, []);
  }

  /** Decodes every field of the row: where speed counts, read single columns instead. */
  row(index: number): Row {
    return this.columns.map((column) => column.get(index));
  }

  rows(): Row[] {
    return Array.from({ length: this.length }, (_, index) => this.row(index));
  }

  take(rows: RowIndices): Batch {
    const columns = this.columns.map((column) => column.take(rows));
    return new Batch(this.layout, columns, rows.length);
  }

  slice(start: number, end = this.length): Batch {
    const count = Math.max(0, Math.min(end, this.length) - start);
    if (count === this.length) return this;
    return this.take(new Uint32Array(count).map((_, offset) => start + offset));
  }

  filter(keep: (row: number) => boolean): Batch {
    const kept = new Uint32Array(this.length);
    let count = 0;
    for (let row = 0; row < this.length; row++) {
      if (keep(row)) kept[count++] = row;
    }
    return count === this.length ? this : this.take(kept.subarray(0, count));
  }

  /** The same rows with further columns at the end. */
  extend(layout: Layout, added: readonly Column[]): Batch {
    return new Batch(layout, [...this.columns, ...added], this.length);
  }
}
