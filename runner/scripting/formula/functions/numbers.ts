import { failed } from '../../../errors.js';
import { exactBigNumber } from '../../java/big-decimal.js';
import {
  add,
  big,
  compact,
  compareDecimals,
  divide,
  floor,
  modulo,
  subtract,
  type Decimal,
} from '../decimal.js';
import { numberIn, toFloat, toNumber, type Operand } from '../operand.js';
import { ANY, lazy, strict, unary, type FormulaFunctions } from './function.js';

function ofDouble(value: number): Decimal {
  if (!Number.isFinite(value)) throw failed(`the formula gives ${value}, which is no number`);
  return compact(exactBigNumber(value));
}

const inDoubles = (calculate: (value: number) => number) =>
  unary((value) => ofDouble(calculate(toFloat(value))));

const isNegative = (value: Decimal) => compareDecimals(value, 0) < 0;
const absolute = (value: Decimal) => (isNegative(value) ? subtract(0, value) : value);
const total = (values: Operand[]) => values.map(toNumber).reduce(add);
const isOdd = (value: Operand) => big(toNumber(value)).toBigInt() % 2n !== 0n;

/** Away from zero, to the next whole number with this remainder by two. */
function roundToParity(remainder: number) {
  return unary((operand) => {
    const value = toFloat(operand);
    const size = Math.ceil((Math.abs(value) - remainder) / 2) * 2 + remainder;
    return ofDouble(value < 0 ? -size : size);
  });
}

function extreme(sign: number) {
  const better = (best: Decimal, next: Decimal) =>
    compareDecimals(next, best) === sign ? next : best;
  return strict(0, ANY, (...values) =>
    values.length === 0 ? 0 : values.map(toNumber).reduce(better),
  );
}

const SUM = strict(1, ANY, (...values) => total(values));
const AVERAGE = strict(1, ANY, (...values) => divide(total(values), values.length));

export const numberFunctions: FormulaFunctions = {
  ABS: unary((value) => absolute(toNumber(value))),
  INT: unary((value) => floor(toNumber(value))),
  MOD: strict(2, 2, (a, b) => modulo(toNumber(a), toNumber(b))),
  EVEN: roundToParity(0),
  ODD: roundToParity(1),
  ISEVEN: unary((value) => !isOdd(value)),
  ISODD: unary(isOdd),
  VALUE: unary(toNumber),
  N: unary((value) => numberIn(value) ?? 0),
  SUM,
  SUMA: SUM,
  AVERAGE,
  AVERAGEA: AVERAGE,
  MAX: extreme(1),
  MAXA: extreme(1),
  MIN: extreme(-1),
  MINA: extreme(-1),
  COUNT: lazy(
    1,
    ANY,
    (args) => (row) => args.filter((arg) => numberIn(arg(row) ?? undefined) !== undefined).length,
  ),
  PI: strict(0, 0, () => ofDouble(Math.PI)),
  POWER: strict(2, 2, (base, power) => ofDouble(toFloat(base) ** toFloat(power))),
  SQRT: inDoubles(Math.sqrt),
  EXP: inDoubles(Math.exp),
  LN: inDoubles(Math.log),
  LOG10: unary((value) => divide(ofDouble(Math.log(toFloat(value))), ofDouble(Math.LN10))),
  SIN: inDoubles(Math.sin),
  COS: inDoubles(Math.cos),
  ASIN: inDoubles(Math.asin),
  ACOS: inDoubles(Math.acos),
  ATAN: inDoubles(Math.atan),
};
