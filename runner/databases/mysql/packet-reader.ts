import type { Query } from 'mysql2';
import { locate } from '../../errors.js';
import {
  BytesColumn,
  NULL_START,
  NumberColumn,
  ValueColumn,
  type Column,
} from '../../rows/column.js';
import { plainNumberReader } from '../../values/bytes/numbers.js';
import type { Value } from '../../values/types.js';
import type { ColumnReader, ResultColumn } from '../dialect.js';
import { TYPE, type ColumnDefinition } from './types.js';

/** A row in the text protocol: each cell is its length and then its bytes. */
interface Packet {
  buffer: Buffer;
  offset: number;
  end: number;
}

const NULL_MARK = 251;
/** For the marks after that one, how many bytes of length follow. */
const LENGTH_SIZES = [2, 3, 8];
const HEADER_BYTES = 4;
const readNumbers = plainNumberReader('.'.charCodeAt(0)).all;

/** False where SQL has asked for results in another character set. */
export function areUtf8(definitions: ColumnDefinition[]): boolean {
  return definitions.every(({ encoding }) => ['utf8', 'cesu8', 'binary'].includes(encoding));
}

/** Makes a query give each row as `[packet]`. mysql2 has no public way that makes no object a cell. */
export function leaveRowsUnparsed(query: Query): void {
  const parser = { next: (packet: Packet) => [packet] };
  Object.defineProperty(query, '_rowParser', { get: () => parser, set() {}, configurable: true });
}

/** Reads row packets a column at a time, and leaves text as bytes. */
export class PacketReader implements ColumnReader {
  readonly #columns: ResultColumn[];
  /** Each covers rows that lie side by side in one buffer, with their headers between them. */
  #runs: Packet[] = [];
  #count = 0;
  #rowsDrained = 0;

  constructor(columns: ResultColumn[]) {
    this.#columns = columns;
  }

  add(cells: readonly unknown[]): number {
    const { buffer, offset, end } = cells[0] as Packet;
    const last = this.#runs.at(-1);
    if (last?.buffer === buffer && last.end + HEADER_BYTES === offset) last.end = end;
    else this.#runs.push({ buffer, offset, end });
    this.#count++;
    return end - offset;
  }

  drain(): Column[] {
    const columns = this.#split().map((cells, index) => this.#decode(cells, this.#columns[index]));
    this.#rowsDrained += this.#count;
    this.#runs = [];
    this.#count = 0;
    return columns;
  }

  #split(): BytesColumn[] {
    const header = Buffer.alloc(HEADER_BYTES);
    const bytes = Buffer.concat(
      this.#runs.flatMap(({ buffer, offset, end }) => [header, buffer.subarray(offset, end)]),
    );
    const columns = this.#columns.map(
      () => new BytesColumn(bytes, new Int32Array(this.#count), new Int32Array(this.#count)),
    );
    let at = 0;
    for (let row = 0; row < this.#count; row++) {
      at += HEADER_BYTES;
      for (const { starts, ends } of columns) {
        let length = bytes[at++];
        if (length === NULL_MARK) {
          starts[row] = NULL_START;
          continue;
        }
        if (length > NULL_MARK) {
          const size = LENGTH_SIZES[length - NULL_MARK - 1];
          length = bytes.readUIntLE(at, Math.min(size, 6));
          at += size;
        }
        starts[row] = at;
        ends[row] = at += length;
      }
    }
    return columns;
  }

  #decode(cells: BytesColumn, { field, sqlType, decode }: ResultColumn): Column {
    if (field.type === 'String') return cells;
    const numbers = (field.type === 'Integer' || field.type === 'Number') && plainNumbers(cells);
    if (numbers) return numbers;
    const { bytes, starts, ends } = cells;
    const isBinary = field.type === 'Binary' || sqlType === TYPE.bit;
    const isNumber = sqlType === TYPE.tiny || sqlType === TYPE.year;
    const values = new Array<Value>(cells.length).fill(null);
    let row = 0;
    try {
      for (; row < values.length; row++) {
        if (starts[row] === NULL_START) continue;
        const cell = isBinary ? bytes.subarray(starts[row], ends[row]) : cells.get(row);
        values[row] = decode((isNumber ? Number(cell) : cell) as never);
      }
    } catch (error) {
      throw locate(error, { field: field.name, row: this.#rowsDrained + row + 1 });
    }
    return new ValueColumn(values);
  }
}

/** Undefined if any cell has an exponent, or too many digits to be read this way. */
function plainNumbers({ bytes, starts, ends, length }: BytesColumn): NumberColumn | undefined {
  const numbers = new Float64Array(length);
  const nulls = new Uint8Array(length);
  readNumbers(bytes, starts, ends, numbers);
  for (let row = 0; row < length; row++) {
    if (!Number.isNaN(numbers[row])) continue;
    if (starts[row] !== NULL_START) return undefined;
    numbers[row] = 0;
    nulls[row] = 1;
  }
  return new NumberColumn(numbers, nulls);
}
