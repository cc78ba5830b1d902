import type { Spans } from '../../proto/generated/samovar/v1/rows_pb.js';
import { bufferOf, ensure, int32sOf } from './codec-buffers.js';
import { BytesColumn, NULL_START } from './column.js';

const NULL_SIZE = -1;

/** Below this size a loop beats a call into Buffer.copy. */
const SHORT_CELL_BYTES = 64;

/** Keeps only the column's own bytes: its buffer often holds whole lines of a file. */
export function encodeSpans({ bytes, starts, ends, length }: BytesColumn): Spans {
  const sizes = new Int32Array(length).fill(NULL_SIZE);
  let total = 0;
  for (let row = 0; row < length; row++) {
    if (starts[row] !== NULL_START) total += sizes[row] = ends[row] - starts[row];
  }
  const data = Buffer.allocUnsafe(total);
  let to = 0;
  for (let row = 0; row < length; row++) {
    const start = starts[row];
    const end = start + sizes[row];
    if (end - start > SHORT_CELL_BYTES) to += bytes.copy(data, to, start, end);
    else for (let from = start; from < end; from++) data[to++] = bytes[from];
  }
  return { $typeName: 'samovar.v1.Spans', data, sizes: bufferOf(sizes) };
}

export function decodeSpans({ data, sizes }: Spans, count: number): BytesColumn {
  // Each size is replaced by its span's end.
  const ends = int32sOf(sizes);
  ensure(ends.length === count, 'a column has the wrong number of texts');
  const starts = new Int32Array(count);
  let end = 0;
  for (let row = 0; row < count; row++) {
    const size = ends[row];
    ensure(size >= NULL_SIZE, 'a text has a negative size');
    starts[row] = size === NULL_SIZE ? NULL_START : end;
    ends[row] = size === NULL_SIZE ? 0 : (end += size);
  }
  ensure(end === data.length, "a column's texts do not match their sizes");
  return new BytesColumn(bufferOf(data), starts, ends);
}
