import { failed } from '../../../errors.js';
import { compileConversion } from '../../../values/conversion.js';
import { roundToInteger, subtractIntegers } from '../../../values/integer.js';
import { compileJavaText } from '../../../values/java-text.js';
import { ROUNDING } from '../../../values/rounding.js';
import { isNumeric } from '../../../values/type-names.js';
import type { Value, ValueType } from '../../../values/types.js';
import { algebraOf, NUMBERS, type Algebra } from './algebra.js';
import {
  calculation,
  operand,
  type Calculation,
  type CalculatorFunction,
  type FunctionTable,
  type Operands,
} from './function.js';

type Formula = <T>(algebra: Algebra<T>) => (a: T, b: T, c: T) => T;

/** Works in the type of field A, to which the other operands are converted. */
function inTypeOfA(
  operands: Operands,
  arity: number,
  formula: Formula,
  field = operand(operands, 0),
) {
  const { type } = field;
  const algebra = algebraOf(field);
  const apply = algebra ? formula(algebra) : () => notNumeric(type);
  const types = Array<ValueType>(arity).fill(type);
  const general = calculation(operands, types, type, apply as (...values: Value[]) => Value);
  const onlyDoubles = operands.fields.every((one) => !one || /^(Number|Integer)$/.test(one.type));
  if (type !== 'Number' || arity !== 2 || !onlyDoubles) return general;
  return { ...general, onNumbers: formula(NUMBERS) as Calculation['onNumbers'] };
}

function notNumeric(type: ValueType): never {
  throw failed(`its calculation needs a number in field A, not a ${type}`);
}

function numeric(arity: number, formula: Formula, defaultType: ValueType = 'Number') {
  return { defaultType, compile: (operands: Operands) => inTypeOfA(operands, arity, formula) };
}

function addNumbers(operands: Operands, arity: number): Calculation {
  const { type } = operand(operands, 0);
  if (type === 'Boolean') {
    const types = Array<'Boolean'>(arity).fill(type);
    return calculation(operands, types, type, (...values) => values.includes(true));
  }
  const sum = inTypeOfA(operands, arity, ({ add }) =>
    arity === 2 ? add : (a, b, c) => add(add(a, b), c),
  );
  if (arity === 3 || operand(operands, 1).type !== 'String') return sum;
  // An empty String adds nothing, where null would make the sum null.
  return { type, evaluate: (a, b, c) => (b === '' ? a : sum.evaluate(a, b, c)) };
}

function addition(arity: number): CalculatorFunction {
  return {
    defaultType: 'Number',
    compile(operands) {
      if (operand(operands, 0).type === 'String') {
        const types = Array<'String'>(arity).fill('String');
        return calculation(operands, types, 'String', (a, b, c = '') => a + b + c);
      }
      const sum = addNumbers(operands, arity);
      const hasText = operands.fields.slice(0, arity).some((field) => field?.type === 'String');
      if (!hasText || operands.target.type !== 'String') return sum;
      // Kettle takes this sum for a String already, so no mask applies to it.
      const text = compileJavaText(sum.type);
      return { type: 'String', evaluate: (a, b, c) => text(sum.evaluate(a, b, c) as Value) };
    },
  };
}

function compileSubtraction(operands: Operands): Calculation {
  if (algebraOf(operand(operands, 0))) return inTypeOfA(operands, 2, ({ subtract }) => subtract);
  return calculation(operands, ['Integer', 'Integer'], 'Integer', subtractIntegers);
}

/** A String times a number repeats the String. */
function compileMultiplication(operands: Operands): Calculation {
  const [a, b] = [0, 1].map((position) => operand(operands, position).type);
  const repeat = (text: string, times: number | bigint) =>
    text.repeat(times < 0 ? 1 : Number(times));
  if (a === 'String' && isNumeric(b)) {
    return calculation(operands, ['String', 'Integer'], 'String', repeat);
  }
  if (isNumeric(a) && b === 'String') {
    return calculation(operands, ['Integer', 'String'], 'String', (n, text) => repeat(text, n));
  }
  return inTypeOfA(operands, 2, ({ multiply }) => multiply);
}

/** `settle` gives the places and the mode from the whole numbers in the further operands. */
function rounding(
  arity: number,
  settle: (b: number, c: number, operands: Operands) => [places: number, mode: number],
  defaultType: ValueType = 'Number',
): CalculatorFunction {
  return {
    defaultType,
    compile(operands) {
      const field = operand(operands, 0);
      const round = algebraOf(field)?.round ?? (() => notNumeric(field.type));
      const types = [field.type, ...Array<ValueType>(arity - 1).fill('Integer')];
      return calculation(operands, types, field.type, (a, b, c) =>
        round(a!, ...settle(Number(b), Number(c), operands)),
      );
    },
  };
}

function toWhole(mode: number, onDouble: (value: number) => number): CalculatorFunction {
  const exact = rounding(1, () => [0, mode], 'Integer');
  return {
    defaultType: 'Integer',
    compile: (operands) =>
      operand(operands, 0).type === 'Number'
        ? calculation(operands, ['Number'], 'Number', onDouble)
        : exact.compile(operands),
  };
}

function modeOfRound2({ step }: Operands): number {
  const isEven = step.variables.get('ROUND_2_MODE')?.toUpperCase() === 'ROUND_HALF_EVEN';
  return isEven ? ROUNDING.halfEven : ROUNDING.halfCeiling;
}

function percentOf<T>({ divide, multiply, of }: Algebra<T>, a: T, b: T): T {
  return divide(multiply(a, b), of(100));
}

function compileNvl(operands: Operands): Calculation {
  const { type } = operand(operands, 0);
  const [first, second] = [0, 1].map((at) => compileConversion(operand(operands, at), type));
  return { type, evaluate: (a, b) => (a === null ? second(b) : first(a)) };
}

export const ARITHMETIC: FunctionTable = {
  COPY_FIELD: {
    defaultType: 'None',
    compile: (operands) => ({ type: operand(operands, 0).type, evaluate: (a) => a }),
  },
  CONSTANT: { defaultType: 'String', compile: () => ({ type: 'String', evaluate: (a) => a }) },
  NVL: { defaultType: 'None', compile: compileNvl },
  ADD: addition(2),
  ADD3: addition(3),
  SUBTRACT: { defaultType: 'Number', compile: compileSubtraction },
  MULTIPLY: { defaultType: 'Number', compile: compileMultiplication },
  DIVIDE: numeric(2, ({ divide }) => divide),
  REMAINDER: {
    defaultType: 'Number',
    compile: (operands) => inTypeOfA(operands, 2, ({ remainder }) => remainder, operands.target),
  },
  SQUARE: numeric(1, (on) => (a) => on.multiply(a, a)),
  SQUARE_ROOT: numeric(1, (on) => (a) => on.fromDouble(Math.sqrt(on.toDouble(a)))),
  PERCENT_1: numeric(2, (on) => (a, b) => on.divide(on.multiply(on.of(100), a), b)),
  PERCENT_2: numeric(2, (on) => (a, b) => on.subtract(a, percentOf(on, a, b))),
  PERCENT_3: numeric(2, (on) => (a, b) => on.add(a, percentOf(on, a, b))),
  COMBINATION_1: numeric(3, (on) => (a, b, c) => on.add(a, on.multiply(b, c))),
  COMBINATION_2: numeric(2, (on) => (a, b) => {
    const [x, y] = [on.toDouble(a), on.toDouble(b)];
    return on.fromDouble(Math.sqrt(x * x + y * y));
  }),
  ABS: numeric(1, ({ abs }) => abs, 'Integer'),
  CEIL: toWhole(ROUNDING.ceiling, Math.ceil),
  FLOOR: toWhole(ROUNDING.floor, Math.floor),
  ROUND_1: toWhole(ROUNDING.halfCeiling, (value) => Number(roundToInteger(value))),
  ROUND_2: rounding(2, (places, _, operands) => [places, modeOfRound2(operands)]),
  ROUND_STD_1: rounding(1, () => [0, ROUNDING.halfUp], 'Integer'),
  ROUND_STD_2: rounding(2, (places) => [places, ROUNDING.halfUp]),
  ROUND_CUSTOM_1: rounding(2, (mode) => [0, mode]),
  ROUND_CUSTOM_2: rounding(3, (places, mode) => [places, mode]),
};
