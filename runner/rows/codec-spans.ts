import { SpansSchema, type Spans } from '../../proto/generated/samovar/v1/rows_pb.js';
import { viewOf } from '../values/bytes/words.js';
import { bufferOf, ensure, int32sOf } from './codec-buffers.js';
import { delimited, type Pieces } from './codec-pieces.js';
import { BytesColumn, NULL_START } from './column.js';

const NULL_SIZE = -1;
const GREATEST_NARROW_SIZE = 127;

/** Below this size a loop beats a call into Buffer.copy. */
const SHORT_CELL_BYTES = 128;

/** Keeps only the column's own bytes: its buffer often holds whole lines of a file. */
export function encodeSpans(column: BytesColumn): Pieces {
  const { bytes, starts, ends, length } = column;
  const sizes = new Int32Array(length);
  let total = 0;
  let sizeBits = 0;
  let isPacked = true;
  for (let row = 0; row < length; row++) {
    const start = starts[row];
    if (start === NULL_START) {
      sizes[row] = NULL_SIZE;
      continue;
    }
    const size = (sizes[row] = ends[row] - start);
    isPacked &&= start === total;
    sizeBits |= size;
    total += size;
  }
  const data = isPacked ? bytes.subarray(0, total) : pack(column, total);
  const narrowest = sizeBits > GREATEST_NARROW_SIZE ? sizes : new Int8Array(sizes);
  return [
    ...delimited(SpansSchema.field.data, [data]),
    ...delimited(SpansSchema.field.sizes, [bufferOf(narrowest)]),
  ];
}

/** Copies whole words, each of which may run over into the place of the next cell. */
function pack({ bytes, starts, ends, length }: BytesColumn, total: number): Buffer {
  const data = Buffer.allocUnsafeSlow(total + 4);
  const source = viewOf(bytes);
  const target = new DataView(data.buffer);
  const lastWord = bytes.length - 4;
  let to = 0;
  for (let row = 0; row < length; row++) {
    const start = starts[row];
    if (start === NULL_START) continue;
    const size = ends[row] - start;
    if (size > SHORT_CELL_BYTES || start + size > lastWord) {
      bytes.copy(data, to, start, start + size);
    } else {
      for (let i = 0; i < size; i += 4)
        target.setInt32(to + i, source.getInt32(start + i, true), true);
    }
    to += size;
  }
  return data.subarray(0, total);
}

export function decodeSpans({ data, sizes }: Spans, count: number): BytesColumn {
  // Each size is replaced by its span's end.
  const ends =
    sizes.length === count
      ? new Int32Array(new Int8Array(sizes.buffer, sizes.byteOffset, count))
      : int32sOf(sizes);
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
