import { LONE_SURROGATE } from '../values/bytes/text.js';
import type { Value } from '../values/types.js';
import { Batch } from './batch.js';
import { BytesColumn, NULL_START, ValueColumn } from './column.js';

const MOST_CHARACTERS = 2 ** 26;

/**
 * Strings as one buffer, which costs the garbage collector nothing while it waits in a rowset.
 * Undefined if a value is no String, or if they cannot be held so.
 */
export function packTexts(values: readonly Value[]): BytesColumn | undefined {
  const starts = new Int32Array(values.length);
  const ends = new Int32Array(values.length);
  let size = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (value !== null && typeof value !== 'string') return undefined;
    starts[row] = value === null ? NULL_START : size;
    ends[row] = size += value?.length ?? 0;
  }
  if (size > MOST_CHARACTERS) return undefined;
  const texts = values as readonly (string | null)[];
  const bytes = Buffer.from(texts.join(''));
  const isAscii = bytes.length === size;
  if (!isAscii && texts.some((text) => LONE_SURROGATE.test(text ?? ''))) return undefined;
  if (!isAscii) measureInBytes(texts, starts, ends);
  return new BytesColumn(bytes, starts, ends);
}

function measureInBytes(texts: readonly (string | null)[], starts: Int32Array, ends: Int32Array) {
  let size = 0;
  texts.forEach((text, row) => {
    if (text === null) return;
    starts[row] = size;
    ends[row] = size += Buffer.byteLength(text);
  });
}

export function withPackedTexts({ layout, columns, length }: Batch): Batch {
  const packed = columns.map((column, field) => {
    const isText = column instanceof ValueColumn && layout.fields[field].type === 'String';
    return (isText && packTexts(column.values)) || column;
  });
  return new Batch(layout, packed, length);
}
