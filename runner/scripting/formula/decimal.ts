import { failed } from '../../errors.js';
import { bigNumberToDouble, createBigNumber, type BigNumber } from '../../values/big-number.js';
import { ROUNDING } from '../../values/rounding.js';

/** Formulas calculate in decimal. A safe integer with no decimal places may be held as a number. */
export type Decimal = number | BigNumber;

const QUOTIENT_PLACES = 40;
const RESULT_PLACES = 34;

export const big = (value: Decimal): BigNumber =>
  typeof value === 'number' ? createBigNumber(value) : value;

export const toDouble = (value: Decimal): number =>
  typeof value === 'number' ? value : bigNumberToDouble(value);

export function compact(value: BigNumber): Decimal {
  const whole = value.scale() === 0 ? Number(value.unscaledValue()) : NaN;
  return Number.isSafeInteger(whole) ? whole : value;
}

function exact(
  onWholes: (a: number, b: number) => number,
  method: 'add' | 'subtract' | 'multiply',
) {
  return (a: Decimal, b: Decimal): Decimal => {
    const whole = typeof a === 'number' && typeof b === 'number' ? onWholes(a, b) : NaN;
    // Adding 0 turns -0 into 0.
    return Number.isSafeInteger(whole) ? whole + 0 : big(a)[method](big(b));
  };
}

export const add = exact((a, b) => a + b, 'add');
export const subtract = exact((a, b) => a - b, 'subtract');
export const multiply = exact((a, b) => a * b, 'multiply');

export function compareDecimals(a: Decimal, b: Decimal): number {
  return typeof a === 'number' && typeof b === 'number'
    ? Math.sign(a - b)
    : big(a).compareTo(big(b));
}

function withoutTrailingZeros(value: BigNumber): Decimal {
  const stripped = value.stripTrailingZeros();
  return compact(stripped.scale() < 0 ? stripped.setScale(0) : stripped);
}

function divisor(value: Decimal): BigNumber {
  if (compareDecimals(value, 0) === 0) throw failed('the formula divides by zero');
  return big(value);
}

export function divide(a: Decimal, b: Decimal): Decimal {
  if (typeof a === 'number' && typeof b === 'number' && a % b === 0) return a / b + 0;
  return withoutTrailingZeros(big(a).divide(divisor(b), QUOTIENT_PLACES, ROUNDING.halfUp));
}

/** Has the sign of the divisor. */
export function modulo(a: Decimal, b: Decimal): Decimal {
  return subtract(a, multiply(b, compact(big(a).divide(divisor(b), 0, ROUNDING.floor))));
}

/** Forgives what a division lost, so that 1/3*3 is 1. */
export function floor(value: Decimal): Decimal {
  if (typeof value === 'number') return value;
  const nudged = value.signum() > 0 ? value.add(createBigNumber(5, QUOTIENT_PLACES - 1)) : value;
  return compact(nudged.setScale(0, ROUNDING.floor));
}

/** A formula's result has fewer places than a quotient. A negative one is rounded down. */
export function roundResult(value: Decimal): Decimal {
  if (typeof value === 'number' || value.scale() <= RESULT_PLACES) return value;
  if (value.stripTrailingZeros().scale() <= RESULT_PLACES) return value;
  const nudged = value.add(createBigNumber(5 * value.signum(), RESULT_PLACES + 1));
  return withoutTrailingZeros(nudged.setScale(RESULT_PLACES, ROUNDING.floor));
}
