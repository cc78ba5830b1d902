import { NumbersSchema, type Numbers } from '../../proto/generated/samovar/v1/rows_pb.js';
import { bufferOf, ensure, float64sOf, int32sOf } from './codec-buffers.js';
import { delimited, type Pieces } from './codec-pieces.js';
import { NumberColumn } from './column.js';

export function encodeNumbers({ numbers, nulls, length }: NumberColumn): Pieces {
  const flags = bufferOf(nulls.subarray(0, length));
  return [
    ...delimited(NumbersSchema.field.numbers, [bufferOf(narrowed(numbers))]),
    ...(flags.includes(1) ? delimited(NumbersSchema.field.nulls, [flags]) : []),
  ];
}

function narrowed(numbers: Float64Array): Float64Array | Int32Array {
  for (let row = 0; row < numbers.length; row++) {
    if (!Object.is(numbers[row] | 0, numbers[row])) return numbers;
  }
  return new Int32Array(numbers);
}

export function decodeNumbers(message: Numbers, rows: number): NumberColumn {
  const isNarrow = message.numbers.length === rows * Int32Array.BYTES_PER_ELEMENT;
  const numbers = isNarrow
    ? new Float64Array(int32sOf(message.numbers))
    : float64sOf(message.numbers);
  const isComplete = numbers.length === rows && [0, rows].includes(message.nulls.length);
  ensure(isComplete, 'a column has the wrong number of numbers');
  const nulls = new Uint8Array(rows);
  nulls.set(message.nulls);
  return new NumberColumn(numbers, nulls);
}
