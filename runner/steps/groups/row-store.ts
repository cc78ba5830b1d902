import { Batch } from '../../rows/batch.js';
import {
  BytesColumn,
  NULL_START,
  NumberColumn,
  UnreadableColumn,
  ValueColumn,
  valuesOf,
  type Column,
} from '../../rows/column.js';
import { failed } from '../../errors.js';
import type { Layout } from '../../rows/layout.js';
import { LazyColumn } from '../../rows/lazy-column.js';
import { packTexts } from '../../rows/pack-texts.js';
import type { Field, Value } from '../../values/types.js';
import { LONGEST_ARRAY, withRoom } from './with-room.js';

interface ColumnStore {
  /** About how much memory it holds. */
  readonly bytes: number;
  /** False, with nothing added, if it cannot hold such a column. */
  append(column: Column): boolean;
  toColumn(): Column;
}

/**
 * Copies batches end to end into one, which keeps nothing else of them alive. Taking rows from it
 * in any order is then a plain indexed read, and decodes nothing.
 */
export class RowStore {
  length = 0;
  readonly #layout: Layout;
  #stores?: ColumnStore[];

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  get bytes(): number {
    return this.#stores?.reduce((sum, store) => sum + store.bytes, 0) ?? 0;
  }

  append({ columns, length }: Batch): void {
    const stores = (this.#stores ??= this.#layout.fields.map((one, i) =>
      storeFor(one, columns[i]),
    ));
    columns.forEach((column, field) => {
      if (stores[field].append(column)) return;
      const held = stores[field].toColumn();
      stores[field] = new ValueStore();
      stores[field].append(held);
      stores[field].append(column);
    });
    this.length += length;
  }

  toBatch(): Batch {
    const columns = this.#stores?.map((store) => store.toColumn());
    return columns ? new Batch(this.#layout, columns, this.length) : Batch.empty(this.#layout);
  }
}

function storeFor(field: Field, first: Column): ColumnStore {
  if (first instanceof BytesColumn) return new TextStore();
  if (first instanceof LazyColumn && field.lazy) return new TextStore(first.formats);
  return ['Number', 'Integer', 'Date'].includes(field.type) ? new NumberStore() : new ValueStore();
}

class NumberStore implements ColumnStore {
  #numbers = new Float64Array();
  #nulls = new Uint8Array();
  #length = 0;

  get bytes(): number {
    return this.#length * 9;
  }

  append(column: Column): boolean {
    if (column instanceof UnreadableColumn) return false;
    const start = this.#length;
    const numbers = (this.#numbers = withRoom(this.#numbers, start + column.length));
    const nulls = (this.#nulls = withRoom(this.#nulls, start + column.length));
    if (column instanceof NumberColumn) {
      numbers.set(column.numbers, start);
      nulls.set(column.nulls, start);
    } else {
      for (let row = 0; row < column.length; row++) {
        const value = column.get(row);
        if (value === null) nulls[start + row] = 1;
        else if (typeof value === 'number') numbers[start + row] = value;
        else return false;
      }
    }
    this.#length += column.length;
    return true;
  }

  toColumn(): Column {
    const length = this.#length;
    return new NumberColumn(this.#numbers.subarray(0, length), this.#nulls.subarray(0, length));
  }
}

class TextStore implements ColumnStore {
  /** Set for the original text of a lazy field. */
  readonly #formats?: Field;
  #text = new Uint8Array();
  #starts = new Int32Array();
  #ends = new Int32Array();
  #size = 0;
  #length = 0;

  constructor(formats?: Field) {
    this.#formats = formats;
  }

  get bytes(): number {
    return this.#size + this.#length * 8;
  }

  append(column: Column): boolean {
    const spans = this.#spansOf(column);
    if (!spans) return false;
    const { bytes, starts, ends, length } = spans;
    this.#reserve(spans);
    const [text, ownStarts, ownEnds] = [this.#text, this.#starts, this.#ends];
    let size = this.#size;
    for (let row = 0, at = this.#length; row < length; row++, at++) {
      if (starts[row] === NULL_START) {
        ownStarts[at] = NULL_START;
        continue;
      }
      ownStarts[at] = size;
      for (let from = starts[row], end = ends[row]; from < end; from++) text[size++] = bytes[from];
      ownEnds[at] = size;
    }
    this.#size = size;
    this.#length += length;
    return true;
  }

  toColumn(): Column {
    const text = new BytesColumn(
      Buffer.from(this.#text.buffer, 0, this.#size),
      this.#starts.subarray(0, this.#length),
      this.#ends.subarray(0, this.#length),
    );
    return this.#formats ? new LazyColumn(text, this.#formats) : text;
  }

  #reserve({ starts, ends, length }: BytesColumn): void {
    let size = this.#size;
    for (let row = 0; row < length; row++) {
      if (starts[row] !== NULL_START) size += ends[row] - starts[row];
    }
    if (size > LONGEST_ARRAY) throw failed('it must hold more than 2 GiB of text in one field');
    this.#text = withRoom(this.#text, size);
    this.#starts = withRoom(this.#starts, this.#length + length);
    this.#ends = withRoom(this.#ends, this.#length + length);
  }

  #spansOf(column: Column): BytesColumn | undefined {
    if (column instanceof UnreadableColumn) return undefined;
    if (column instanceof BytesColumn) return this.#formats ? undefined : column;
    if (column instanceof LazyColumn) {
      return column.formats === this.#formats ? column.text : undefined;
    }
    const values = valuesOf(column);
    return this.#formats && values.some((value) => value !== null) ? undefined : packTexts(values);
  }
}

class ValueStore implements ColumnStore {
  bytes = 0;
  readonly #values: Value[] = [];
  #unreadable?: string;

  append(column: Column): boolean {
    if (column instanceof UnreadableColumn) this.#unreadable = column.reason;
    for (let row = 0; row < column.length; row++) {
      const value = this.#unreadable === undefined ? column.get(row) : null;
      this.#values.push(value);
      this.bytes += heapBytesOf(value);
    }
    return true;
  }

  toColumn(): Column {
    if (this.#unreadable === undefined) return new ValueColumn(this.#values);
    return new UnreadableColumn(this.#unreadable, this.#values.length);
  }
}

function heapBytesOf(value: Value): number {
  if (value === null || typeof value === 'boolean') return 12;
  if (typeof value === 'string') return 40 + value.length * 2;
  if (value instanceof Uint8Array) return 200 + value.length;
  return typeof value === 'object' ? 100 : 40;
}
