// PostgreSQL's binary forms, which cost both sides far less than text does.
import { BytesColumn, NULL_START } from '../../rows/column.js';
import { DAY, millisOfTimestamp } from '../../values/calendar.js';
import type { Field, Value } from '../../values/types.js';
import type { BoundColumn } from '../dialect.js';
import { OID, writingZone } from './types.js';

const COPY_HEADER = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const EPOCH = Date.UTC(2000, 0, 1);
/** In milliseconds from the epoch. Within it, microseconds are safe integers, and Gregorian. */
const EXACT_SPAN = 9e12;
const USUAL_CELL_BYTES = 16;
const WORD = 2 ** 32;

class Output {
  bytes: Buffer;
  view: DataView;
  length = 0;

  constructor(cells: number) {
    this.bytes = Buffer.allocUnsafeSlow(cells * USUAL_CELL_BYTES);
    this.view = new DataView(this.bytes.buffer);
  }

  /** Moves past `size` bytes, and gives where they begin. */
  claim(size: number): number {
    const start = this.length;
    this.length += size;
    if (this.length > this.bytes.length) {
      const larger = Buffer.allocUnsafeSlow(2 * this.length);
      this.bytes.copy(larger, 0, 0, start);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    return start;
  }

  addInt16(value: number): void {
    const at = this.claim(2);
    this.view.setInt16(at, value);
  }

  addInt32(value: number): void {
    const at = this.claim(4);
    this.view.setInt32(at, value);
  }

  /** Begins a cell with its size, and gives where its content goes. */
  cell(size: number): number {
    const at = this.claim(4 + size);
    this.view.setInt32(at, size);
    return at + 4;
  }

  int64Cell(value: number | bigint): void {
    const at = this.cell(8);
    if (typeof value === 'bigint') return this.view.setBigInt64(at, value);
    this.view.setInt32(at, Math.floor(value / WORD));
    this.view.setInt32(at + 4, value | 0);
  }

  bytesCell(source: Uint8Array, start: number, end: number): void {
    let at = this.cell(end - start);
    const { bytes } = this;
    // For short cells, a loop is faster than a call.
    if (end - start > 64) return bytes.set(source.subarray(start, end), at);
    for (let from = start; from < end; from++) bytes[at++] = source[from];
  }

  textCell(text: string): void {
    const start = this.claim(4 + 3 * text.length) + 4;
    const { bytes } = this;
    let at = start;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code > 127 || index > 64) {
        at = start + bytes.write(text, start);
        break;
      }
      bytes[at++] = code;
    }
    this.view.setInt32(start - 4, at - start);
    this.length = at;
  }
}

/** Writes a value that is not null. False if it is out of range, which text may report or hold. */
type ValueWriter = (output: Output, value: Value) => false | void;

const writeText: ValueWriter = (output, value) => output.textCell(value as string);

const WRITERS: Record<string, Record<number, ValueWriter | undefined> | undefined> = {
  String: { [OID.text]: writeText, [OID.varchar]: writeText, [OID.bpchar]: writeText },
  Integer: {
    [OID.int2](output, value) {
      if (typeof value !== 'number' || (value << 16) >> 16 !== value) return false;
      output.addInt32(2);
      return output.addInt16(value);
    },
    [OID.int4](output, value) {
      if (typeof value !== 'number' || (value | 0) !== value) return false;
      output.addInt32(4);
      return output.addInt32(value);
    },
    [OID.int8]: (output, value) => output.int64Cell(value as number | bigint),
  },
  Number: {
    [OID.float8](output, value) {
      const at = output.cell(8);
      output.view.setFloat64(at, value as number);
    },
  },
  Boolean: {
    [OID.bool](output, value) {
      const at = output.cell(1);
      output.bytes[at] = Number(value);
    },
  },
  Binary: {
    [OID.bytea]: (output, value) =>
      output.bytesCell(value as Uint8Array, 0, (value as Uint8Array).length),
  },
};

function compileTemporalWriter(field: Field, type: number): ValueWriter | undefined {
  // A precision of 1 is Kettle's mark for a date with no time.
  const isDay = field.type === 'Date' && field.precision === 1;
  const hasTime = !isDay && (type === OID.timestamp || type === OID.timestamptz);
  if (!hasTime && type !== OID.date) return undefined;
  const zone = writingZone(field);
  return (output, value) => {
    const instant = typeof value === 'bigint' ? millisOfTimestamp(value) : (value as number);
    if (Math.abs(instant - EPOCH) > EXACT_SPAN) return false;
    const millis = instant - EPOCH + (type === OID.timestamptz ? 0 : zone.offsetAt(instant));
    if (!hasTime) {
      output.addInt32(4);
      return output.addInt32(Math.floor(millis / DAY));
    }
    const nanos = typeof value === 'bigint' ? (Number(value % 1_000_000n) + 1e6) % 1e6 : 0;
    return output.int64Cell(millis * 1000 + Math.floor(nanos / 1000));
  };
}

type CellWriter = (output: Output, row: number) => false | void;

function compileCellWriter({ field, values }: BoundColumn, type: number): CellWriter | undefined {
  const isTemporal = field.type === 'Date' || field.type === 'Timestamp';
  const write = isTemporal ? compileTemporalWriter(field, type) : WRITERS[field.type]?.[type];
  if (!write) return undefined;
  if (write === writeText && values instanceof BytesColumn) {
    const { bytes, starts, ends } = values;
    return (output, row) =>
      starts[row] === NULL_START
        ? output.addInt32(-1)
        : output.bytesCell(bytes, starts[row], ends[row]);
  }
  return (output, row) => {
    const value = values.get(row);
    return value === null ? output.addInt32(-1) : write(output, value);
  };
}

/** Rows in COPY's binary format. Undefined if a column or a value needs text. */
export function encodeCopyBinary(columns: BoundColumn[]): Buffer | undefined {
  const writers = columns.map((one) => compileCellWriter(one, one.target.sqlType as number));
  if (!writers.every((write) => write !== undefined)) return undefined;
  const count = columns[0].values.length;
  const output = new Output(count * columns.length);
  const start = output.claim(COPY_HEADER.length);
  COPY_HEADER.copy(output.bytes, start);
  for (let row = 0; row < count; row++) {
    output.addInt16(writers.length);
    for (const write of writers) if (write(output, row) === false) return undefined;
  }
  output.addInt16(-1);
  return output.bytes.subarray(0, output.length);
}

/** A column as a binary array of a type. Undefined if it needs text. */
export function encodeArray(column: BoundColumn, type: number): Buffer | undefined {
  const write = compileCellWriter(column, type);
  if (!write) return undefined;
  const output = new Output(column.values.length);
  const [dimensions, mayHoldNulls, count, firstIndex] = [1, 1, column.values.length, 1];
  for (const word of [dimensions, mayHoldNulls, type, count, firstIndex]) output.addInt32(word);
  for (let row = 0; row < count; row++) if (write(output, row) === false) return undefined;
  return output.bytes.subarray(0, output.length);
}
