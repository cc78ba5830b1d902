import { failed } from '../errors.js';
import { decodeSpan } from '../values/bytes/text.js';
import type { Value } from '../values/types.js';

/** Positions of rows in a batch. */
export type RowIndices = Uint32Array | readonly number[];

/** One field's values in a batch. Columns never change, so batches share them freely. */
export interface Column {
  readonly length: number;
  get(row: number): Value;
  take(rows: RowIndices): Column;
}

/** Values of any type. */
export class ValueColumn implements Column {
  readonly values: readonly Value[];
  readonly length: number;

  constructor(values: readonly Value[]) {
    this.values = values;
    this.length = values.length;
  }

  get(row: number): Value {
    return this.values[row];
  }

  take(rows: RowIndices): ValueColumn {
    const values = new Array<Value>(rows.length);
    for (let i = 0; i < rows.length; i++) values[i] = this.values[rows[i]];
    return new ValueColumn(values);
  }
}

/** Numbers, Dates, and Integers that are all safe, with no object for each value. */
export class NumberColumn implements Column {
  readonly numbers: Float64Array;
  /** 1 where the value is null. */
  readonly nulls: Uint8Array;
  readonly length: number;

  constructor(numbers: Float64Array, nulls: Uint8Array) {
    this.numbers = numbers;
    this.nulls = nulls;
    this.length = numbers.length;
  }

  get(row: number): number | null {
    return this.nulls[row] === 1 ? null : this.numbers[row];
  }

  take(rows: RowIndices): NumberColumn {
    const numbers = new Float64Array(rows.length);
    const nulls = new Uint8Array(rows.length);
    for (let i = 0; i < rows.length; i++) {
      numbers[i] = this.numbers[rows[i]];
      nulls[i] = this.nulls[rows[i]];
    }
    return new NumberColumn(numbers, nulls);
  }
}

/** The start that marks a null in a BytesColumn. */
export const NULL_START = -1;

/** Strings left as spans of UTF-8, so that text which no step reads is never decoded. */
export class BytesColumn implements Column {
  readonly bytes: Buffer;
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly length: number;

  constructor(bytes: Buffer, starts: Int32Array, ends: Int32Array) {
    this.bytes = bytes;
    this.starts = starts;
    this.ends = ends;
    this.length = starts.length;
  }

  get(row: number): string | null {
    const start = this.starts[row];
    return start === NULL_START ? null : decodeSpan(this.bytes, start, this.ends[row]);
  }

  take(rows: RowIndices): BytesColumn {
    const starts = new Int32Array(rows.length);
    const ends = new Int32Array(rows.length);
    for (let i = 0; i < rows.length; i++) {
      starts[i] = this.starts[rows[i]];
      ends[i] = this.ends[rows[i]];
    }
    return new BytesColumn(this.bytes, starts, ends);
  }
}

/** One value in every row. */
export class ConstantColumn implements Column {
  readonly value: Value;
  readonly length: number;

  constructor(value: Value, length: number) {
    this.value = value;
    this.length = length;
  }

  get(): Value {
    return this.value;
  }

  take(rows: RowIndices): ConstantColumn {
    return new ConstantColumn(this.value, rows.length);
  }
}

/** Values that met a field of another type where streams merged. As in Kettle, only use fails. */
export class UnreadableColumn implements Column {
  readonly reason: string;
  readonly length: number;

  constructor(reason: string, length: number) {
    this.reason = reason;
    this.length = length;
  }

  get(): never {
    throw failed(this.reason);
  }

  take(rows: RowIndices): UnreadableColumn {
    return new UnreadableColumn(this.reason, rows.length);
  }
}

export function valuesOf(column: Column): Value[] {
  const values = new Array<Value>(column.length);
  for (let row = 0; row < values.length; row++) values[row] = column.get(row);
  return values;
}
