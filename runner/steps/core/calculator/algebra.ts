import { failed } from '../../../errors.js';
import {
  bigNumberOfDouble,
  bigNumberToDouble,
  createBigNumber,
  decimals,
  type BigNumber,
} from '../../../values/big-number.js';
import {
  addIntegers,
  divideIntegers,
  multiplyIntegers,
  remainderOfIntegers,
  roundToInteger,
  subtractIntegers,
  type Integer,
} from '../../../values/integer.js';
import { roundBigNumber, roundDouble, roundInteger } from '../../../values/rounding.js';
import type { Field, Value } from '../../../values/types.js';

/** Arithmetic within one numeric type. */
export interface Algebra<T = NonNullable<Value>> {
  readonly of: (whole: number) => T;
  readonly add: (a: T, b: T) => T;
  readonly subtract: (a: T, b: T) => T;
  readonly multiply: (a: T, b: T) => T;
  readonly divide: (a: T, b: T) => T;
  readonly remainder: (a: T, b: T) => T;
  readonly abs: (a: T) => T;
  readonly round: (a: T, places: number, mode: number) => T;
  readonly toDouble: (a: T) => number;
  readonly fromDouble: (a: number) => T;
}

/** The digits of a quotient that does not end, unless an operand has more. */
const QUOTIENT_DIGITS = 16;

export const NUMBERS: Algebra<number> = {
  of: Number,
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  remainder: (a, b) => a % b,
  abs: Math.abs,
  round: roundDouble,
  toDouble: Number,
  fromDouble: Number,
};

function divisor<T>(value: T, isZero: boolean): T {
  if (isZero) throw failed('division by zero');
  return value;
}

const INTEGERS: Algebra<Integer> = {
  of: Number,
  add: addIntegers,
  subtract: subtractIntegers,
  multiply: multiplyIntegers,
  divide: (a, b) => divideIntegers(a, divisor(b, b === 0)),
  remainder: (a, b) => remainderOfIntegers(a, divisor(b, b === 0)),
  abs: (a) => (a < 0 ? subtractIntegers(0, a) : a),
  round: roundInteger,
  toDouble: Number,
  fromDouble: roundToInteger,
};

/** A whole result has no decimals. Any other has those it needs, and at least `scale`. */
function tidy(value: BigNumber, scale = value.scale()): BigNumber {
  const needed = value.stripTrailingZeros().scale();
  return value.setScale(needed <= 0 ? 0 : Math.max(needed, scale));
}

function divideBigNumbers(a: BigNumber, b: BigNumber): BigNumber {
  const { MathContext, RoundingMode } = decimals();
  const digits = Math.max(QUOTIENT_DIGITS, a.precision(), b.precision());
  const context = new MathContext(digits, RoundingMode.HALF_EVEN);
  return tidy(a.divideWithMathContext(divisor(b, b.signum() === 0), context));
}

const BIG_NUMBERS: Algebra<BigNumber> = {
  of: (whole) => createBigNumber(whole),
  add: (a, b) => a.add(b),
  subtract: (a, b) => a.subtract(b),
  multiply: (a, b) => tidy(a.multiply(b), Math.max(a.scale(), b.scale())),
  divide: divideBigNumbers,
  remainder: (a, b) => tidy(a.remainder(divisor(b, b.signum() === 0))),
  abs: (a) => a.abs(),
  round: roundBigNumber,
  toDouble: bigNumberToDouble,
  fromDouble: bigNumberOfDouble,
};

const ALGEBRAS: Partial<Record<Field['type'], unknown>> = {
  Number: NUMBERS,
  Integer: INTEGERS,
  BigNumber: BIG_NUMBERS,
};

export function algebraOf({ type }: Field): Algebra | undefined {
  return ALGEBRAS[type] as Algebra | undefined;
}
