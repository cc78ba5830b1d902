import { failed, locate } from '../../../errors.js';
import type { Batch } from '../../../rows/batch.js';
import { ConstantColumn, NumberColumn, ValueColumn, type Column } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import { compileFieldConversion } from '../../../values/conversion.js';
import { createField, type Field, type Value } from '../../../values/types.js';
import type { Calculation, Operands } from './function.js';
import type { Line } from './lines.js';

/** Works out one line for a whole batch, given its columns and those of earlier lines. */
export type LineCalculator = (batch: Batch, columns: readonly Column[]) => Column | Promise<Column>;

/** The result is converted with the line's mask and symbols, but not with its length. */
function compileResultConversion({ type }: Calculation, target: Field): (value: Value) => Value {
  if (type === target.type) return (value) => value;
  const { name, mask, decimalSymbol, groupingSymbol, currencySymbol } = target;
  const from = createField(name, type, { mask, decimalSymbol, groupingSymbol, currencySymbol });
  return compileFieldConversion(from, target);
}

function combineNumbers(a: NumberColumn, b: NumberColumn, apply: (a: number, b: number) => number) {
  const numbers = new Float64Array(a.length);
  const nulls = new Uint8Array(a.length);
  for (let row = 0; row < numbers.length; row++) {
    numbers[row] = apply(a.numbers[row], b.numbers[row]);
    nulls[row] = a.nulls[row] | b.nulls[row];
  }
  return new NumberColumn(numbers, nulls);
}

function findOperands({ operands, isConstant, field }: Line, all: Layout): number[] {
  if (field.name === '') throw failed('a calculation has no field name');
  if (field.type === 'None') throw failed('its calculation has no type for the result');
  if (operands[0] === '') throw failed('its calculation has no field A');
  return operands.map((name, at) =>
    name === '' || (isConstant && at === 0) ? -1 : all.require(name),
  );
}

export function compileLine(line: Line, all: Layout, step: Operands['step']): LineCalculator {
  const { field: target } = line;
  const indices = findOperands(line, all);
  const calculation = line.calculate.compile({
    fields: indices.map((i) => all.fields[i]),
    target,
    step,
  });
  const convert = compileResultConversion(calculation, target);
  if (line.isConstant) {
    const value = convert(line.operands[0]);
    return ({ length }) => new ConstantColumn(value, length);
  }
  const { evaluate } = calculation;
  const onNumbers = target.type === 'Number' ? calculation.onNumbers : undefined;
  return async (batch, columns) => {
    // A later line's field is still null here.
    const [a, b, c] = indices.map(
      (index) => columns[index] ?? new ConstantColumn(null, batch.length),
    );
    if (onNumbers && a instanceof NumberColumn && b instanceof NumberColumn) {
      return combineNumbers(a, b, onNumbers);
    }
    const values = new Array<Value>(batch.length);
    for (let row = 0; row < values.length; row++) {
      try {
        const result = evaluate(a.get(row), b.get(row), c.get(row));
        values[row] = convert(result instanceof Promise ? await result : result);
      } catch (error) {
        step.reject(batch, row, locate(error, { field: target.name }));
      }
    }
    return new ValueColumn(values);
  };
}
