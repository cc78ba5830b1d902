import { BytesColumn, NULL_START } from '../../rows/column.js';
import { ByteSink } from '../../values/bytes/byte-sink.js';
import type { BoundColumn } from '../dialect.js';
import { sendIfFull, type SendPiece } from './copy-pieces.js';
import { compileText } from './types.js';

const [TAB, NEWLINE, BACKSLASH] = [9, 10, 92];

/** For each byte, the letter that follows a backslash in its place, or 0. */
const ESCAPES = new Uint8Array(256);
for (const [raw, letter] of ['\tt', '\nn', '\rr', '\\\\']) {
  ESCAPES[raw.charCodeAt(0)] = letter.charCodeAt(0);
}

class Piece extends ByteSink {
  /** Room for a cell in which every byte is escaped, and for its separator. */
  #roomFor(size: number): Buffer {
    this.reserve(2 * size + 3);
    return this.bytes;
  }

  addNull(): void {
    const bytes = this.#roomFor(0);
    bytes[this.length++] = BACKSLASH;
    bytes[this.length++] = 78;
  }

  addEscapedBytes(source: Uint8Array, start: number, end: number): void {
    const bytes = this.#roomFor(end - start);
    let at = this.length;
    for (let from = start; from < end; from++) {
      const escape = ESCAPES[source[from]];
      if (escape !== 0) bytes[at++] = BACKSLASH;
      bytes[at++] = escape === 0 ? source[from] : escape;
    }
    this.length = at;
  }

  addEscapedText(text: string): void {
    const bytes = this.#roomFor(text.length);
    let at = this.length;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code > 127 || ESCAPES[code] !== 0) {
        const encoded = Buffer.from(text);
        return this.addEscapedBytes(encoded, 0, encoded.length);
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
      starts[row] === NULL_START
        ? piece.addNull()
        : piece.addEscapedBytes(bytes, starts[row], ends[row]);
  }
  const toText = compileText(field);
  return (row) => {
    const value = values.get(row);
    return value === null ? piece.addNull() : piece.addEscapedText(toText(value));
  };
}

/** The rows from `first` on, in COPY's text format. */
export function encodeCopyText(columns: BoundColumn[], first: number, send: SendPiece): void {
  const piece = new Piece();
  const writers = columns.map((column) => compileCellWriter(column, piece));
  for (let row = first; row < columns[0].values.length; row++) {
    for (let column = 0; column < writers.length; column++) {
      writers[column](row);
      piece.bytes[piece.length++] = TAB;
    }
    piece.bytes[piece.length - 1] = NEWLINE;
    sendIfFull(piece, send);
  }
  send(piece.take());
}
