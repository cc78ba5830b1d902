import { BytesColumn, NULL_START } from '../../rows/column.js';
import type { BoundColumn } from '../dialect.js';
import { compileText } from './types.js';

/** Small, so that the server is at work on one piece while the next is being made. */
const PIECE_BYTES = 32 * 1024;

const [TAB, NEWLINE, BACKSLASH] = [9, 10, 92];

/** For each byte, the letter that follows a backslash in its place, or 0. */
const ESCAPES = new Uint8Array(256);
for (const [raw, letter] of ['\tt', '\nn', '\rr', '\\\\']) {
  ESCAPES[raw.charCodeAt(0)] = letter.charCodeAt(0);
}

class Piece {
  bytes = Buffer.allocUnsafe(2 * PIECE_BYTES);
  length = 0;

  /** Room for a cell in which every byte is escaped, and for its separator. */
  #reserve(size: number): Buffer {
    const needed = this.length + 2 * size + 3;
    if (needed > this.bytes.length) {
      this.bytes = Buffer.concat([this.bytes.subarray(0, this.length)], needed + PIECE_BYTES);
    }
    return this.bytes;
  }

  addNull(): void {
    const bytes = this.#reserve(0);
    bytes[this.length++] = BACKSLASH;
    bytes[this.length++] = 78;
  }

  addBytes(source: Uint8Array, start: number, end: number): void {
    const bytes = this.#reserve(end - start);
    let at = this.length;
    for (let from = start; from < end; from++) {
      const escape = ESCAPES[source[from]];
      if (escape !== 0) bytes[at++] = BACKSLASH;
      bytes[at++] = escape === 0 ? source[from] : escape;
    }
    this.length = at;
  }

  addText(text: string): void {
    const bytes = this.#reserve(text.length);
    let at = this.length;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code > 127 || ESCAPES[code] !== 0) {
        const encoded = Buffer.from(text);
        return this.addBytes(encoded, 0, encoded.length);
      }
      bytes[at++] = code;
    }
    this.length = at;
  }
}

function compileCellWriter({ field, values }: BoundColumn, piece: Piece): (row: number) => void {
  if (values instanceof BytesColumn) {
    const { bytes, starts, ends } = values;
    return (row) =>
      starts[row] === NULL_START ? piece.addNull() : piece.addBytes(bytes, starts[row], ends[row]);
  }
  const toText = compileText(field);
  return (row) => {
    const value = values.get(row);
    return value === null ? piece.addNull() : piece.addText(toText(value));
  };
}

/** Rows in COPY's text format. `send` must be done with each piece when it returns. */
export function encodeCopyText(columns: BoundColumn[], send: (piece: Buffer) => void): void {
  const piece = new Piece();
  const writers = columns.map((column) => compileCellWriter(column, piece));
  const count = columns[0].values.length;
  for (let row = 0; row < count; row++) {
    for (let column = 0; column < writers.length; column++) {
      writers[column](row);
      piece.bytes[piece.length++] = TAB;
    }
    piece.bytes[piece.length - 1] = NEWLINE;
    if (piece.length >= PIECE_BYTES || row === count - 1) {
      send(piece.bytes.subarray(0, piece.length));
      piece.length = 0;
    }
  }
}
