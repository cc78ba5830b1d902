import { locate } from '../errors.js';
import { Batch, type Row } from '../rows/batch.js';
import { ValueColumn } from '../rows/column.js';
import { Layout } from '../rows/layout.js';
import type { Value } from '../values/types.js';
import type { ResultColumn, RowSink } from './dialect.js';

/** Decodes a result's rows into columns. */
export class RowCollector implements RowSink {
  /** Undefined if the statement has given no result set. */
  resultColumns?: ResultColumn[];
  length = 0;
  /** About how many bytes its text and binary values take. */
  size = 0;
  #layout = Layout.EMPTY;
  #values: Value[][] = [];
  #rowsDrained = 0;

  columns(columns: ResultColumn[]): void {
    this.resultColumns = columns;
    this.#layout = Layout.EMPTY.append(columns.map((column) => column.field));
    this.#values = columns.map(() => []);
  }

  row(cells: readonly unknown[]): void {
    const columns = this.resultColumns!;
    let index = 0;
    try {
      for (; index < columns.length; index++) {
        const cell = cells[index];
        if (typeof cell === 'string' || cell instanceof Uint8Array) this.size += cell.length;
        this.#values[index].push(cell === null ? null : columns[index].decode(cell as never));
      }
    } catch (error) {
      const row = this.#rowsDrained + this.length + 1;
      throw locate(error, { field: columns[index].field.name, row });
    }
    this.length++;
  }

  /** The rows since the last call. */
  drain(): Batch {
    const columns = this.#values.map((values) => new ValueColumn(values));
    const batch = new Batch(this.#layout, columns, this.length);
    this.#values = columns.map(() => []);
    this.#rowsDrained += this.length;
    this.length = this.size = 0;
    return batch;
  }
}

export function decodeRow(columns: readonly ResultColumn[], cells: readonly unknown[]): Row {
  return columns.map(({ field, decode }, index) => {
    try {
      return cells[index] === null ? null : decode(cells[index] as never);
    } catch (error) {
      throw locate(error, { field: field.name });
    }
  });
}
