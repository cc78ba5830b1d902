import { isAscii } from 'node:buffer';
import { BATCH_ROWS } from '../../../rows/batch.js';
import type { Charset } from '../../../values/charsets.js';
import type { Doubt } from '../../files/doubts.js';
import { ByteSink } from '../../../values/bytes/byte-sink.js';
import { allocateLines, CellTable, CR, LF, type Lines, type Records } from './records.js';

export interface FixedFormat {
  widths: number[];
  /** Whether up to two bytes of line end follow each record. */
  hasLineEnds: boolean;
  charset: Charset;
}

const END_OF_FILE_MARK = 26;

const isLineEnd = (byte: number) => byte === LF || byte === CR;

/** Records of a fixed number of bytes, with their cells in UTF-8. */
export async function* fixedRecords(
  chunks: AsyncIterable<Buffer>,
  format: FixedFormat,
  skipsFirst: boolean,
  doubt: Doubt,
): AsyncGenerator<Records> {
  const width = format.widths.reduce((sum, one) => sum + one, 0);
  let rest: Buffer = Buffer.alloc(0);
  let number = 1;

  function take(isLast: boolean): Records {
    const lines = allocateLines(rest, BATCH_ROWS);
    let [at, count] = [0, 0];
    for (; count < BATCH_ROWS && at + (isLast ? 1 : width + 2) <= rest.length; number++) {
      const start = at;
      const end = (at = Math.min(rest.length, at + width));
      while (format.hasLineEnds && at < end + 2 && isLineEnd(rest[at])) at++;
      const isShort = end - start < width;
      if (isShort && isPadding(rest.subarray(start))) continue;
      if (isShort || (format.hasLineEnds && at === end && at < rest.length)) {
        doubt(`a line is not ${width} bytes long, as the fields' widths add up to`, number);
      }
      if (skipsFirst && number === 1) continue;
      [lines.starts[count], lines.ends[count], lines.numbers[count]] = [start, end, number];
      count++;
    }
    const found = { ...lines, count, bytes: rest.subarray(0, at) };
    rest = rest.subarray(at);
    return cut(found, format);
  }

  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= width + 2) yield take(false);
  }
  while (rest.length > 0) yield take(true);
}

function isPadding(bytes: Buffer): boolean {
  return bytes.every((byte) => isLineEnd(byte) || byte === END_OF_FILE_MARK);
}

/** Widths count the file's own bytes, so cells are cut first and decoded afterwards. */
function cut(lines: Lines, { widths, charset }: FixedFormat): Records {
  const { bytes, count } = lines;
  const table = new CellTable(widths.length, count);
  const isUsable = charset.decode(Buffer.from('a')) === 'a' && isAscii(bytes);
  const sink = isUsable ? undefined : new ByteSink();
  for (let row = 0; row < count; row++) {
    let start = lines.starts[row];
    if (sink) lines.starts[row] = sink.length;
    widths.forEach((width, cell) => {
      const end = Math.min(start + width, lines.ends[row]);
      table.starts[cell * count + row] = sink?.length ?? start;
      sink?.addText(charset.decode(bytes.subarray(start, end)));
      table.ends[cell * count + row] = sink?.length ?? end;
      start = end;
    });
  }
  return { lines, bytes: sink?.take() ?? bytes, cells: table.toCells() };
}
