import type { Values } from '../../proto/generated/samovar/v1/rows_pb.js';
import { parseBigNumber, type BigNumber } from '../values/big-number.js';
import { LONE_SURROGATE } from '../values/bytes/text.js';
import type { Value } from '../values/types.js';
import { bufferOf, ensure, float64sOf, int32sOf } from './codec-buffers.js';

const TAG = { null: 0, false: 1, true: 2, number: 3, string: 4, whole: 5, decimal: 6, binary: 7 };

const WHOLE_NUMBER = /^-?\d{1,40}$/;

export function encodeValues(values: readonly Value[]): Values {
  const tags = new Uint8Array(values.length);
  const numbers = new Float64Array(values.length);
  const sizes = new Int32Array(values.length);
  const binaries: Uint8Array[] = [];
  let text = '';
  let numberCount = 0;
  let sizeCount = 0;
  for (let row = 0; row < values.length; row++) {
    const value = values[row] ?? null;
    tags[row] = tagOf(value);
    if (typeof value === 'number') {
      numbers[numberCount++] = value;
    } else if (value instanceof Uint8Array) {
      sizes[sizeCount++] = value.length;
      binaries.push(value);
    } else if (value !== null && typeof value !== 'boolean') {
      const own = value.toString();
      sizes[sizeCount++] = own.length;
      text += own;
    }
  }
  const utf16 = LONE_SURROGATE.test(text);
  return {
    $typeName: 'samovar.v1.Values',
    tags,
    numbers: bufferOf(numbers.subarray(0, numberCount)),
    sizes: bufferOf(sizes.subarray(0, sizeCount)),
    text: Buffer.from(text, utf16 ? 'utf16le' : 'utf8'),
    utf16,
    binary: Buffer.concat(binaries),
  };
}

function tagOf(value: Value): number {
  if (typeof value === 'string') return TAG.string;
  if (typeof value === 'number') return TAG.number;
  if (value === null) return TAG.null;
  if (typeof value === 'boolean') return value ? TAG.true : TAG.false;
  if (typeof value === 'bigint') return TAG.whole;
  return value instanceof Uint8Array ? TAG.binary : TAG.decimal;
}

export function decodeValues(message: Values, count: number): Value[] {
  ensure(message.tags.length === count, 'a column has the wrong number of values');
  const reader = new ValueReader(message);
  const values = new Array<Value>(count);
  for (let row = 0; row < count; row++) values[row] = reader.next(message.tags[row]);
  ensure(reader.isAtEnd, "a column's parts do not match its values");
  return values;
}

/** Reading past the end of a part is harmless, and shows in `isAtEnd`. */
class ValueReader {
  readonly #numbers: Float64Array;
  readonly #sizes: Int32Array;
  readonly #text: string;
  readonly #binary: Buffer;
  #numberAt = 0;
  #sizeAt = 0;
  #textAt = 0;
  #binaryAt = 0;

  constructor({ numbers, sizes, text, utf16, binary }: Values) {
    this.#numbers = float64sOf(numbers);
    this.#sizes = int32sOf(sizes);
    this.#text = bufferOf(text).toString(utf16 ? 'utf16le' : 'utf8');
    this.#binary = bufferOf(binary);
  }

  get isAtEnd(): boolean {
    return (
      this.#numberAt === this.#numbers.length &&
      this.#sizeAt === this.#sizes.length &&
      this.#textAt === this.#text.length &&
      this.#binaryAt === this.#binary.length
    );
  }

  next(tag: number): Value {
    switch (tag) {
      case TAG.string:
        return this.#nextText();
      case TAG.number:
        return this.#numbers[this.#numberAt++];
      case TAG.null:
        return null;
      case TAG.false:
      case TAG.true:
        return tag === TAG.true;
      case TAG.whole:
        return this.#nextWholeNumber();
      case TAG.decimal:
        return this.#nextDecimal();
      case TAG.binary:
        return this.#binary.subarray(this.#binaryAt, (this.#binaryAt += this.#nextSize()));
      default:
        throw new Error(`a value has the unknown tag ${tag}`);
    }
  }

  #nextSize(): number {
    const size = this.#sizes[this.#sizeAt++];
    ensure(size >= 0, 'a value has no size');
    return size;
  }

  #nextText(): string {
    return this.#text.slice(this.#textAt, (this.#textAt += this.#nextSize()));
  }

  #nextWholeNumber(): bigint {
    const digits = this.#nextText();
    ensure(WHOLE_NUMBER.test(digits), 'a whole number is malformed');
    return BigInt(digits);
  }

  #nextDecimal(): BigNumber {
    const decimal = parseBigNumber(this.#nextText());
    ensure(decimal !== undefined, 'a decimal is malformed');
    return decimal;
  }
}
