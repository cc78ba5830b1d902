import { failed, SamovarError } from '../../../errors.js';
import { compare, isLogical, isNumeric, toLogical, type Result } from '../operand.js';
import {
  ANY,
  atLeast,
  lazy,
  strict,
  unary,
  type Evaluator,
  type FormulaFunction,
  type FormulaFunctions,
} from './function.js';

const constant = (value: Result) => lazy(0, 0, () => () => value);

/** Stops at the first argument that is `decisive`. */
function junction(decisive: boolean): FormulaFunction {
  return lazy(1, ANY, (args) => (row) => {
    for (const arg of args) {
      const value = arg(row);
      if (value === null) return null;
      if (toLogical(value) === decisive) return decisive;
    }
    return !decisive;
  });
}

/** A test that never fails: it gives `onError` if its argument does. */
function probe(test: (value: Result) => boolean, onError: boolean): FormulaFunction {
  return lazy(1, 1, ([arg]) => (row) => {
    try {
      return test(arg(row));
    } catch (error) {
      if (error instanceof SamovarError && error.code === 'Failed') return onError;
      throw error;
    }
  });
}

function choose([index, ...choices]: Evaluator[]): Evaluator {
  return (row) => {
    const value = index(row);
    if (value === null) return null;
    const position = atLeast(1, value);
    if (position > choices.length) throw failed(`CHOOSE has no choice ${position}`);
    return choices[position - 1](row);
  };
}

function isAmong([sought, ...candidates]: Evaluator[]): Evaluator {
  return (row) => {
    const value = sought(row);
    for (const candidate of candidates) {
      const other = candidate(row);
      if (value === null || other === null) return null;
      if (compare(value, other) === 0) return true;
    }
    return false;
  };
}

export const logicFunctions: FormulaFunctions = {
  TRUE: constant(true),
  FALSE: constant(false),
  NA: constant(null),
  NULL: constant(null),
  IF: lazy(2, ANY, ([condition, yes, no = () => false]) => (row) => {
    const value = condition(row);
    if (value === null) return null;
    if (toLogical(value)) return yes(row);
    const otherwise = no(row);
    return otherwise === undefined ? false : otherwise;
  }),
  IFNA: lazy(
    2,
    2,
    ([first, fallback]) =>
      (row) =>
        first(row) ?? fallback(row),
  ),
  CHOOSE: lazy(3, ANY, choose),
  AND: junction(false),
  OR: junction(true),
  XOR: strict(1, ANY, (...values) => values.filter(toLogical).length % 2 === 1),
  NOT: unary((value) => !toLogical(value)),
  EQUALS: strict(2, 2, (a, b) => compare(a, b) === 0),
  IN: lazy(2, ANY, isAmong),
  ISBLANK: probe((value) => value === null, false),
  ISNA: probe((value) => value === null || value === undefined, false),
  ISERR: probe(() => false, true),
  ISERROR: probe((value) => value === null, true),
  ISTEXT: probe((value) => typeof value === 'string', false),
  ISNONTEXT: probe((value) => typeof value !== 'string', true),
  ISNUMBER: unary(isNumeric),
  ISLOGICAL: unary(isLogical),
};
