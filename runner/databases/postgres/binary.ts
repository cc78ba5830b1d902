// PostgreSQL's binary forms, which cost both sides far less than text does.
import { BytesColumn, NULL_START } from '../../rows/column.js';
import { ByteSink } from '../../values/bytes/byte-sink.js';
import { DAY, millisOfTimestamp } from '../../values/calendar.js';
import type { Field, Value } from '../../values/types.js';
import type { BoundColumn } from '../dialect.js';
import { sendIfFull, type SendPiece } from './copy-pieces.js';
import { OID, writingZone } from './types.js';

const COPY_HEADER = Buffer.from('PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0', 'latin1');
const EPOCH = Date.UTC(2000, 0, 1);
/** In milliseconds from the epoch. Within it, microseconds are safe integers, and Gregorian. */
const EXACT_SPAN = 9e12;
const WORD = 2 ** 32;

class Output extends ByteSink {
  /** Moves past `size` bytes, and gives where they begin. */
  claim(size: number): number {
    this.reserve(size);
    this.length += size;
    return this.length - size;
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
    this.addInt32(end - start);
    this.add(source, start, end);
  }

  textCell(text: string): void {
    const at = this.claim(4);
    this.addText(text);
    this.view.setInt32(at, this.length - at - 4);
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

/**
 * Undefined if a column needs text. Otherwise a function that sends rows in COPY's binary format,
 * up to the first that needs text, and gives how many it sent.
 */
export function compileCopyBinary(columns: BoundColumn[]) {
  const writers = columns.map((one) => compileCellWriter(one, one.target.sqlType as number));
  if (!writers.every((write) => write !== undefined)) return undefined;
  const output = new Output();
  const addRow = (row: number): boolean => {
    const start = output.length;
    output.addInt16(writers.length);
    for (const write of writers) {
      if (write(output, row) !== false) continue;
      output.length = start;
      return false;
    }
    return true;
  };
  return (send: SendPiece): number => {
    const count = columns[0].values.length;
    let row = 0;
    output.add(COPY_HEADER);
    for (; row < count && addRow(row); row++) sendIfFull(output, send);
    output.addInt16(-1);
    send(output.take());
    return row;
  };
}

/** A column as a binary array of a type. Undefined if it needs text. */
export function encodeArray(column: BoundColumn, type: number): Buffer | undefined {
  const write = compileCellWriter(column, type);
  if (!write) return undefined;
  const output = new Output();
  const [dimensions, mayHoldNulls, count, firstIndex] = [1, 1, column.values.length, 1];
  for (const word of [dimensions, mayHoldNulls, type, count, firstIndex]) output.addInt32(word);
  for (let row = 0; row < count; row++) if (write(output, row) === false) return undefined;
  return output.take();
}
