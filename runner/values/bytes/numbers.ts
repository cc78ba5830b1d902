import { isPlain, type NumberPattern } from '../number-mask/pattern.js';

/** Gives NaN for text that needs the general path. */
export type ByteReader = (bytes: Buffer, start: number, end: number) => number;
/** Gives the new offset, or -1 for a value that needs the general path. */
export type ByteWriter = (value: number, target: Buffer, offset: number) => number;

const MINUS = 45;
export const ZERO = 48;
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
  if (decimal === undefined) return undefined;
  return (bytes, start, end) => {
    const first = bytes[start] === MINUS ? start + 1 : start;
    let value = 0;
    let point = -1;
    for (let index = first; index < end; index++) {
      const digit = bytes[index] - ZERO;
      if (digit >= 0 && digit <= 9) value = value * 10 + digit;
      else if (bytes[index] === decimal && point < 0) point = index;
      else return NaN;
    }
    const digits = end - first - (point < 0 ? 0 : 1);
    if (digits < 1 || digits > EXACT_DIGITS) return NaN;
    if (point >= 0) value /= POWERS[end - point - 1];
    return first === start ? value : -value;
  };
}

/** Writes exactly `count` digits of a whole number that is not negative. */
export function writeDigits(value: number, count: number, target: Buffer, offset: number): number {
  let index = offset + count;
  let large = value;
  while (large > 0x7fffffff) {
    const next = Math.floor(large / 10);
    target[--index] = ZERO + (large - next * 10);
    large = next;
  }
  for (let rest = large | 0; index > offset;) {
    const next = (rest / 10) | 0;
    target[--index] = ZERO + rest - next * 10;
    rest = next;
  }
  return offset + count;
}

function countDigits(value: number): number {
  let count = 0;
  while (value >= POWERS[count]) count++;
  return count;
}

/** Writes `scaled` × 10^-`scale`, which has no more decimals than the pattern allows. */
function compileScaledWriter(pattern: NumberPattern, decimal: number) {
  const { minInteger, minFraction } = pattern;
  return (scaled: number, scale: number, target: Buffer, offset: number): number => {
    const whole = scale === 0 ? scaled : Math.floor(scaled / POWERS[scale]);
    let fraction = scaled - whole * POWERS[scale];
    let places = scale;
    for (; places > minFraction && fraction % 10 === 0; places--) fraction /= 10;
    const hasFraction = places > 0 || minFraction > 0;
    const count = Math.max(countDigits(whole), minInteger, hasFraction ? 0 : 1);
    let index = writeDigits(whole, count, target, offset);
    if (!hasFraction) return index;
    target[index] = decimal;
    index = writeDigits(fraction, places, target, index + 1);
    for (; places < minFraction; places++) target[index++] = ZERO;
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
  return (value, target, offset) => {
    const magnitude = Math.abs(value);
    if (!(magnitude < EXACT_LIMIT)) return -1;
    let start = offset;
    if (value < 0 || Object.is(value, -0)) target[start++] = MINUS;
    if (Number.isInteger(magnitude)) return write(magnitude, 0, target, start);
    for (let scale = Math.min(finest, 2); scale <= finest; scale++) {
      const scaled = magnitude * POWERS[scale];
      if (scaled >= EXACT_LIMIT - 1) break;
      const rounded = Math.round(scaled);
      // Near a tie, the error of the product could decide the rounding.
      const settled = scale === maxFraction && 0.5 - Math.abs(scaled - rounded) > scaled * 1e-15;
      if (settled || rounded / POWERS[scale] === magnitude) {
        return write(rounded, scale, target, start);
      }
    }
    return -1;
  };
}
