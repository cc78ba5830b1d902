import { createBigNumber, type BigNumber } from '../big-number.js';
import { createDigits } from '../digits.js';
import { parseInteger, truncateToInteger, type Integer } from '../integer.js';
import { INFINITY_TEXT, NAN_TEXT, type NumberPattern } from './pattern.js';

/** The number at the start of a text: ±`digits` × 10^`exponent`, shown times 10^`shift`. */
export interface ScannedNumber {
  readonly isNegative: boolean;
  readonly digits: string;
  readonly exponent: number;
  readonly shift: number;
  /** NaN or Infinity, in place of digits. */
  readonly special?: number;
  /** How much of the text was read. */
  readonly end: number;
}

type Magnitude = Pick<ScannedNumber, 'digits' | 'exponent' | 'special' | 'end'>;

const EXPONENT = /E(-?\d+)/y;
/** The zeros of Arabic, Persian, Devanagari and full-width digits, which Java reads too. */
const OTHER_ZEROS = [0x660, 0x6f0, 0x966, 0xff10];

/** -1 for what is no digit. */
export function digitAt(text: string, index: number): number {
  const code = text.charCodeAt(index);
  if (code >= 48 && code <= 57) return code - 48;
  if (!(code >= OTHER_ZEROS[0])) return -1;
  const zero = OTHER_ZEROS.find((start) => code >= start && code <= start + 9);
  return zero === undefined ? -1 : code - zero;
}

function scanMagnitude(pattern: NumberPattern, text: string, start: number): Magnitude | undefined {
  if (text[start] === INFINITY_TEXT) {
    return { digits: '', exponent: 0, special: Infinity, end: start + 1 };
  }
  let digits = '';
  let pointAt = -1;
  let looseGrouping = -1;
  let index = start;
  for (; index < text.length; index++) {
    const digit = digitAt(text, index);
    if (digit >= 0) {
      digits += digit;
      looseGrouping = -1;
    } else if (pointAt >= 0) break;
    else if (text[index] === pattern.decimal) pointAt = digits.length;
    else if (text[index] === pattern.grouping && pattern.groupSize > 0) looseGrouping = index;
    else break;
  }
  if (!digits) return undefined;
  EXPONENT.lastIndex = index;
  const power = text[index] === 'E' ? EXPONENT.exec(text) : null;
  const exponent = (pointAt < 0 ? 0 : pointAt - digits.length) + (power ? Number(power[1]) : 0);
  const end = looseGrouping >= 0 ? looseGrouping : index + (power ? power[0].length : 0);
  return { digits, exponent, end };
}

/** The length of an affix if the text has it at `index`, or -1. */
function matchAffix(text: string, affix: string, index: number): number {
  return text.startsWith(affix, index) ? affix.length : -1;
}

/** The longer prefix decides the sign; if they are as long, the longer suffix does. */
export function scanNumber(pattern: NumberPattern, text: string): ScannedNumber | undefined {
  const { positive, negative, shift } = pattern;
  if (text.startsWith(NAN_TEXT)) {
    return { isNegative: false, digits: '', exponent: 0, shift, special: NaN, end: 1 };
  }
  const plusStart = matchAffix(text, positive.prefix, 0);
  const minusStart = matchAffix(text, negative.prefix, 0);
  const start = Math.max(plusStart, minusStart);
  const magnitude = start < 0 ? undefined : scanMagnitude(pattern, text, start);
  if (!magnitude) return undefined;
  const { digits, exponent, special, end } = magnitude;
  const plus = plusStart === start ? matchAffix(text, positive.suffix, end) : -1;
  const minus = minusStart === start ? matchAffix(text, negative.suffix, end) : -1;
  if (plus === minus) return undefined;
  const isNegative = minus > plus;
  return { isNegative, digits, exponent, shift, special, end: end + Math.max(plus, minus) };
}

export function scannedDouble(scanned: ScannedNumber): number {
  const exponent = Math.max(-1e9, Math.min(scanned.exponent, 1e9));
  const magnitude = scanned.special ?? Number(`${scanned.digits}e${exponent}`);
  return (scanned.isNegative ? -magnitude : magnitude) / 10 ** scanned.shift;
}

/** Exact when the text is a whole number of 64 bits; otherwise its double, truncated. */
export function scannedInteger(scanned: ScannedNumber): Integer {
  const wholeCount = scanned.digits.length + scanned.exponent - scanned.shift;
  const { digits, point } = createDigits(scanned.digits, wholeCount);
  const isWhole = digits !== '' && point >= digits.length && point <= 19;
  const sign = scanned.isNegative ? '-' : '';
  const exact = isWhole ? parseInteger(sign + digits.padEnd(point, '0')) : undefined;
  return exact ?? truncateToInteger(scannedDouble(scanned));
}

/** Undefined for NaN and the infinities. */
export function scannedBigNumber(scanned: ScannedNumber): BigNumber | undefined {
  if (scanned.special !== undefined) return undefined;
  let unscaled = BigInt(scanned.digits);
  let scale = 0 - scanned.exponent;
  for (let step = 0; step < scanned.shift; step++) {
    if (unscaled % 10n === 0n) unscaled /= 10n;
    else scale++;
  }
  return createBigNumber(scanned.isNegative ? -unscaled : unscaled, scale);
}
