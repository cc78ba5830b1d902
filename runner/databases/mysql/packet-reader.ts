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
const readNumber = plainNumberReader('.'.charCodeAt(0));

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
  #bytes = Buffer.alloc(0);
  #size = 0;
  #count = 0;
  #rowsDrained = 0;

  constructor(columns: ResultColumn[]) {
    this.#columns = columns;
  }

  add(cells: readonly unknown[]): number {
    const { buffer, offset, end } = cells[0] as Packet;
    if (this.#size + end - offset > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(2 * (this.#size + end - offset));
      this.#bytes.copy(larger, 0, 0, this.#size);
      this.#bytes = larger;
    }
    this.#size += buffer.copy(this.#bytes, this.#size, offset, end);
    this.#count++;
    return end - offset;
  }

  drain(): Column[] {
    const columns = this.#split().map((cells, index) => this.#decode(cells, this.#columns[index]));
    this.#rowsDrained += this.#count;
    this.#size = this.#count = 0;
    return columns;
  }

  #split(): BytesColumn[] {
    const bytes = Buffer.from(this.#bytes.subarray(0, this.#size));
    const columns = this.#columns.map(
      () => new BytesColumn(bytes, new Int32Array(this.#count), new Int32Array(this.#count)),
    );
    let at = 0;
    for (let row = 0; row < this.#count; row++) {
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
  for (let row = 0; row < length; row++) {
    if (starts[row] === NULL_START) nulls[row] = 1;
    else numbers[row] = readNumber(bytes, starts[row], ends[row]);
    if (Number.isNaN(numbers[row])) return undefined;
  }
  return new NumberColumn(numbers, nulls);
}
