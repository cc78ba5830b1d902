import type { BigNumber } from '../big-number.js';
import { digitsOfDouble, digitsOfWhole, roundDigits, type Digits } from '../digits.js';
import type { Integer } from '../integer.js';
import { INFINITY_TEXT, NAN_TEXT, type NumberPattern } from './pattern.js';

function group(whole: string, { groupSize, grouping }: NumberPattern): string {
  if (groupSize === 0 || whole.length <= groupSize) return whole;
  let end = whole.length % groupSize || groupSize;
  let text = whole.slice(0, end);
  for (; end < whole.length; end += groupSize) text += grouping + whole.slice(end, end + groupSize);
  return text;
}

function writeFixed(pattern: NumberPattern, value: Digits, double?: number): string {
  const { digits, point } = roundDigits(value, value.point + pattern.maxFraction, double);
  const before = point > 0 ? digits.slice(0, point).padEnd(point, '0') : '';
  const after = point < 0 ? '0'.repeat(-point) + digits : digits.slice(point);
  const fraction = after.padEnd(pattern.minFraction, '0');
  const whole = group(before.padStart(pattern.minInteger, '0'), pattern);
  if (fraction) return whole + pattern.decimal + fraction;
  return (whole || '0') + (pattern.alwaysDecimal ? pattern.decimal : '');
}

function writeScientific(pattern: NumberPattern, value: Digits, double?: number): string {
  const { minInteger, maxInteger, minFraction, maxFraction } = pattern;
  const { digits, point } = roundDigits(value, maxInteger + maxFraction, double);
  // With optional integer digits the exponent is a multiple of their count, as engineers write.
  const engineering = maxInteger > 1 && maxInteger > minInteger;
  const leading = engineering ? 1 : minInteger;
  const exponent = engineering
    ? Math.floor((point - 1) / maxInteger) * maxInteger
    : point - leading;
  const wholeCount = digits ? point - exponent : leading;
  const shown = digits.padEnd(Math.max(minInteger + minFraction, wholeCount), '0');
  const fraction = shown.slice(wholeCount);
  const separator = fraction || pattern.alwaysDecimal ? pattern.decimal : '';
  const power = String(digits ? Math.abs(exponent) : 0).padStart(pattern.exponentDigits, '0');
  const sign = digits && exponent < 0 ? '-' : '';
  return `${shown.slice(0, wholeCount)}${separator}${fraction}E${sign}${power}`;
}

function surround(pattern: NumberPattern, isNegative: boolean, body: string): string {
  const { prefix, suffix } = isNegative ? pattern.negative : pattern.positive;
  return prefix + body + suffix;
}

function write(pattern: NumberPattern, value: Digits, double?: number): string {
  return (pattern.exponentDigits > 0 ? writeScientific : writeFixed)(pattern, value, double);
}

export function formatDouble(pattern: NumberPattern, value: number): string {
  if (Number.isNaN(value)) return NAN_TEXT;
  const magnitude = Math.abs(value) * 10 ** pattern.shift;
  const body =
    magnitude === Infinity ? INFINITY_TEXT : write(pattern, digitsOfDouble(magnitude), magnitude);
  return surround(pattern, value < 0 || Object.is(value, -0), body);
}

export function formatScaled(pattern: NumberPattern, unscaled: Integer, scale: number): string {
  const digits = digitsOfWhole(unscaled < 0 ? -unscaled : unscaled, scale - pattern.shift);
  return surround(pattern, unscaled < 0, write(pattern, digits));
}

export function formatBigNumber(pattern: NumberPattern, value: BigNumber): string {
  return formatScaled(pattern, value.unscaledValue(), value.scale());
}
