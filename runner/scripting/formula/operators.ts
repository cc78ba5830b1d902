import { JavaDouble } from '../java/values.js';
import { add, divide, multiply, subtract, toDouble, type Decimal } from './decimal.js';
import { compare, numberIn, toNumber, toText, type Operand, type Result } from './operand.js';

type Infix = (left: Operand, right: Operand) => Result;

function ofGiven(operate: Infix): Infix {
  return (left, right) => (left === undefined || right === undefined ? null : operate(left, right));
}

/** As in Kettle, text that is no number counts as 0. */
function arithmetic(operate: (left: Decimal, right: Decimal) => Operand): Infix {
  return ofGiven((left, right) => operate(numberIn(left) ?? 0, numberIn(right) ?? 0));
}

export const INFIX: Readonly<Record<string, Infix>> = {
  '+': arithmetic(add),
  '-': arithmetic(subtract),
  '*': arithmetic(multiply),
  '/': arithmetic(divide),
  '^': arithmetic((base, power) => new JavaDouble(toDouble(base) ** toDouble(power))),
  '&': ofGiven((left, right) => toText(left) + toText(right)),
  '=': ofGiven((left, right) => compare(left, right) === 0),
  '<>': (left, right) => compare(left, right) !== 0,
  '<': ofGiven((left, right) => compare(left, right) < 0),
  '<=': ofGiven((left, right) => compare(left, right) <= 0),
  '>': ofGiven((left, right) => compare(left, right) > 0),
  '>=': ofGiven((left, right) => compare(left, right) >= 0),
};

export const UNARY: Readonly<Record<string, (operand: Operand) => Operand>> = {
  '-': (operand) => subtract(0, toNumber(operand)),
  '%': (operand) => divide(toNumber(operand), 100),
};
