import { isPlain, type NumberPattern } from '../number-mask/pattern.js';
import { countDigits, writeDigits, ZERO } from './digits.js';

/** Each gives NaN for text that needs the general path, and for a negative start. */
export interface ByteReader {
  one: (bytes: Buffer, start: number, end: number) => number;
  /** Each kind of reader has a loop of its own, since only then is `one` inlined. */
  all: (bytes: Buffer, starts: Int32Array, ends: Int32Array, into: Float64Array) => void;
}

/** Gives the new offset, or -1 for a value that needs the general path. */
export type ByteWriter = (value: number, target: DataView, offset: number) => number;

const MINUS = 45;
/** Up to this many digits, whole numbers and their quotients by powers of ten are exact. */
const EXACT_DIGITS = 15;
const POWERS = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const EXACT_LIMIT = POWERS[EXACT_DIGITS];
const MAX_PADDING = 20;

function asciiDecimal(pattern: NumberPattern): number | undefined {
  const code = pattern.decimal.charCodeAt(0);
  const usable = code < 128 && code !== MINUS && !/\d/.test(pattern.decimal);
  return usable && isPlain(pattern) ? code : undefined;
}

export function compileNumberReader(pattern: NumberPattern): ByteReader | undefined {
  const decimal = asciiDecimal(pattern);
  return decimal === undefined ? undefined : plainNumberReader(decimal);
}

/** For a minus, digits and the decimal mark with this code. */
export function plainNumberReader(decimal: number): ByteReader {
  return {
    one: (bytes, start, end) => readPlainNumber(bytes, start, end, decimal),
    all(bytes, starts, ends, into) {
      for (let row = 0; row < into.length; row++) {
        into[row] = readPlainNumber(bytes, starts[row], ends[row], decimal);
      }
    },
  };
}

function readPlainNumber(bytes: Buffer, start: number, end: number, decimal: number): number {
  if (start < 0 || start >= end) return NaN;
  const first = bytes[start] === MINUS ? start + 1 : start;
  let value = 0;
  let point = -1;
  for (let index = first; index < end; index++) {
    const digit = bytes[index] - ZERO;
    if (digit >>> 0 <= 9) value = value * 10 + digit;
    else if (bytes[index] === decimal && point < 0) point = index;
    else return NaN;
  }
  const digits = end - first - (point < 0 ? 0 : 1);
  if (digits < 1 || digits > EXACT_DIGITS) return NaN;
  if (point >= 0) value /= POWERS[end - point - 1];
  return first === start ? value : -value;
}

/** Writes `scaled` × 10^-`scale`, which has no more decimals than the pattern allows. */
function compileScaledWriter(pattern: NumberPattern, decimal: number) {
  const { minInteger, minFraction } = pattern;
  return (scaled: number, scale: number, target: DataView, offset: number): number => {
    const whole = scale === 0 ? scaled : Math.floor(scaled / POWERS[scale]);
    let fraction = scaled - whole * POWERS[scale];
    let places = scale;
    for (; places > minFraction && Number.isInteger(fraction / 10); places--) fraction /= 10;
    const hasFraction = places > 0 || minFraction > 0;
    const count = Math.max(countDigits(whole), minInteger, hasFraction ? 0 : 1);
    let index = writeDigits(whole, count, target, offset);
    if (!hasFraction) return index;
    target.setUint8(index, decimal);
    index = writeDigits(fraction, places, target, index + 1);
    for (; places < minFraction; places++) target.setUint8(index++, ZERO);
    return index;
  };
}

export function compileNumberWriter(pattern: NumberPattern): ByteWriter | undefined {
  const decimal = asciiDecimal(pattern);
  const { minInteger, minFraction, maxFraction, groupSize, alwaysDecimal } = pattern;
  if (decimal === undefined || groupSize > 0 || alwaysDecimal) return undefined;
  if (minInteger > MAX_PADDING || minFraction > MAX_PADDING) return undefined;
  const write = compileScaledWriter(pattern, decimal);
  const finest = Math.min(maxFraction, EXACT_DIGITS);
  const writesWholeAsIs = minFraction === 0 && minInteger <= 1;
  return (value, target, offset) => {
    if (writesWholeAsIs && value > 0 && (value | 0) === value) {
      return writeDigits(value, countDigits(value), target, offset);
    }
    const magnitude = Math.abs(value);
    if (!(magnitude < EXACT_LIMIT)) return -1;
    let start = offset;
    if (value < 0 || Object.is(value, -0)) target.setUint8(start++, MINUS);
    if (Number.isInteger(magnitude)) return write(magnitude, 0, target, start);
    for (let scale = Math.min(finest, 2); scale <= finest; scale++) {
      const scaled = magnitude * POWERS[scale];
      if (scaled >= EXACT_LIMIT - 1) break;
      const rounded = Math.floor(scaled + 0.5);
      // Near a tie, the error of the product could decide the rounding.
      const settled = scale === maxFraction && 0.5 - Math.abs(scaled - rounded) > scaled * 1e-15;
      if (settled || rounded / POWERS[scale] === magnitude) {
        return write(rounded, scale, target, start);
      }
    }
    return -1;
  };
}
