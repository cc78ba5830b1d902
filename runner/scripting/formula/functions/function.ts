import { failed } from '../../../errors.js';
import type { Value } from '../../../values/types.js';
import { toFloat, toInt, toText, type Operand, type Result } from '../operand.js';

export interface FormulaRow {
  get(field: number): Value;
}

export type Evaluator = (row: FormulaRow) => Result;

export interface FormulaFunction {
  /** The fewest and the most arguments. */
  arity: readonly [number, number];
  compile(args: Evaluator[], now: () => number): Evaluator;
}

/** By name, in capitals. */
export type FormulaFunctions = Readonly<Partial<Record<string, FormulaFunction>>>;

export const ANY = Infinity;

/** A function that evaluates only the arguments that it needs. */
export function lazy(
  fewest: number,
  most: number,
  compile: FormulaFunction['compile'],
): FormulaFunction {
  return { arity: [fewest, most], compile };
}

/** A function that gives null if any argument is null. */
export function strict(
  fewest: number,
  most: number,
  body: (...args: Operand[]) => Result,
): FormulaFunction {
  return lazy(fewest, most, (args) => (row) => {
    const values: Operand[] = [];
    for (const arg of args) {
      const value = arg(row);
      if (value === null) return null;
      values.push(value);
    }
    return body(...values);
  });
}

export const unary = (body: (value: Operand) => Result): FormulaFunction => strict(1, 1, body);

/** An argument that counts or points at something. */
export function atLeast(least: number, value: Operand): number {
  if (toFloat(value) >= least) return toInt(value);
  throw failed(`a position or count must be at least ${least}, not ${toText(value)}`);
}
