import { JavaException } from './exceptions.js';
import {
  intOf,
  isNumber,
  JavaChar,
  JavaDouble,
  JavaFloat,
  longOf,
  numberOf,
  textOf,
} from './values.js';

export type Operator = (a: unknown, b: unknown) => unknown;

interface Special {
  /** For ints, where cutting the double's result to 32 bits would be wrong. */
  ints?: (a: number, b: number) => number;
  divides?: boolean;
}

const isArithmetic = (value: unknown) => isNumber(value) || value instanceof JavaChar;
const isWideDouble = (value: unknown) =>
  value instanceof JavaDouble && !(value instanceof JavaFloat);

function requireNumbers(a: unknown, b: unknown): void {
  if (isArithmetic(a) && isArithmetic(b)) return;
  if (a === null || b === null) throw new JavaException('NullPointerException', 'a number is null');
  throw new JavaException('ClassCastException', `${textOf(isArithmetic(a) ? b : a)} is no number`);
}

/** An operator that works in the wider of its operands' types, as Java's do. */
export function arithmetic(
  doubles: (a: number, b: number) => number,
  longs: (a: bigint, b: bigint) => bigint,
  { ints = doubles, divides = false }: Special = {},
): Operator {
  return (a, b) => {
    requireNumbers(a, b);
    if (isWideDouble(a) || isWideDouble(b)) return new JavaDouble(doubles(Number(a), Number(b)));
    if (a instanceof JavaFloat || b instanceof JavaFloat) {
      return new JavaFloat(doubles(Math.fround(Number(a)), Math.fround(Number(b))));
    }
    if (divides && Number(b) === 0) throw new JavaException('ArithmeticException', '/ by zero');
    if (typeof a !== 'bigint' && typeof b !== 'bigint') return ints(Number(a), Number(b)) | 0;
    return BigInt.asIntN(64, longs(longOf(a), longOf(b)));
  };
}

function bitwise(operate: <T extends number | bigint>(a: T, b: T) => number | bigint): Operator {
  const onNumbers = arithmetic(
    (a, b) => operate(a, b) as number,
    (a, b) => operate(a, b) as bigint,
  );
  return (a, b) =>
    typeof a === 'boolean' ? operate(Number(a), numberOf(b)) === 1 : onNumbers(a, b);
}

/** The result has the type of the left operand alone. */
function shift(
  ints: (a: number, b: number) => number,
  longs: (a: bigint, b: bigint) => bigint,
): Operator {
  return (a, b) =>
    typeof a === 'bigint'
      ? BigInt.asIntN(64, longs(a, longOf(b) & 63n))
      : ints(intOf(a), intOf(b)) | 0;
}

function comparison(holds: (a: number | bigint, b: number | bigint) => boolean): Operator {
  return (a, b) => {
    requireNumbers(a, b);
    const areLongs = typeof a === 'bigint' && typeof b === 'bigint';
    return areLongs ? holds(a, b) : holds(Number(a), Number(b));
  };
}

const sum = arithmetic(
  (a, b) => a + b,
  (a, b) => a + b,
);
const product = arithmetic(
  (a, b) => a * b,
  (a, b) => a * b,
  { ints: Math.imul },
);
const sameNumber = comparison((a, b) => a === b);
const same: Operator = (a, b) => (isArithmetic(a) && isArithmetic(b) ? sameNumber(a, b) : a === b);

export const negate = (value: unknown): unknown => product(value, -1);

export const OPERATORS: Readonly<Record<string, Operator>> = {
  '+': (a, b) =>
    typeof a === 'string' || typeof b === 'string' ? textOf(a) + textOf(b) : sum(a, b),
  '-': arithmetic(
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  '*': product,
  '/': arithmetic(
    (a, b) => a / b,
    (a, b) => a / b,
    { divides: true },
  ),
  '%': arithmetic(
    (a, b) => a % b,
    (a, b) => a % b,
    { divides: true },
  ),
  '&': bitwise((a, b) => a & b),
  '|': bitwise((a, b) => a | b),
  '^': bitwise((a, b) => a ^ b),
  '<<': shift(
    (a, b) => a << b,
    (a, b) => a << b,
  ),
  '>>': shift(
    (a, b) => a >> b,
    (a, b) => a >> b,
  ),
  '>>>': shift(
    (a, b) => a >>> b,
    (a, b) => BigInt.asUintN(64, a) >> b,
  ),
  '<': comparison((a, b) => a < b),
  '<=': comparison((a, b) => a <= b),
  '>': comparison((a, b) => a > b),
  '>=': comparison((a, b) => a >= b),
  '==': same,
  '!=': (a, b) => !same(a, b),
};
