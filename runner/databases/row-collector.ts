import { locate } from '../errors.js';
import { Batch, type Row } from '../rows/batch.js';
import { ValueColumn } from '../rows/column.js';
import { Layout } from '../rows/layout.js';
import type { Value } from '../values/types.js';
import type { ColumnReader, ResultColumn, RowSink } from './dialect.js';

/** For cells as a driver gives them. */
class CellReader implements ColumnReader {
  readonly #columns: ResultColumn[];
  #values: Value[][];
  #rowsRead = 0;

  constructor(columns: ResultColumn[]) {
    this.#columns = columns;
    this.#values = columns.map(() => []);
  }

  add(cells: readonly unknown[]): number {
    const columns = this.#columns;
    let size = 0;
    let index = 0;
    this.#rowsRead++;
    try {
      for (; index < columns.length; index++) {
        const cell = cells[index];
        if (typeof cell === 'string' || cell instanceof Uint8Array) size += cell.length;
        this.#values[index].push(cell === null ? null : columns[index].decode(cell as never));
      }
    } catch (error) {
      throw locate(error, { field: columns[index].field.name, row: this.#rowsRead });
    }
    return size;
  }

  drain(): ValueColumn[] {
    const columns = this.#values.map((values) => new ValueColumn(values));
    this.#values = columns.map(() => []);
    return columns;
  }
}

/** Gathers a result's rows into batches. */
export class RowCollector implements RowSink {
  /** Undefined if the statement has given no result set. */
  resultColumns?: ResultColumn[];
  length = 0;
  /** About how many bytes its text and binary values take. */
  size = 0;
  #layout = Layout.EMPTY;
  #reader: ColumnReader = new CellReader([]);

  columns(columns: ResultColumn[]): void {
    this.resultColumns = columns;
    this.#layout = Layout.EMPTY.append(columns.map((column) => column.field));
    this.#reader = new CellReader(columns);
  }

  useReader(reader: ColumnReader): void {
    this.#reader = reader;
  }

  row(cells: readonly unknown[]): void {
    this.size += this.#reader.add(cells);
    this.length++;
  }

  /** The rows since the last call. */
  drain(): Batch {
    const batch = new Batch(this.#layout, this.#reader.drain(), this.length);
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
