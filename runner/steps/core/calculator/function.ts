import { failed } from '../../../errors.js';
import type { Step } from '../../../transformation/step.js';
import { compileConversion } from '../../../values/conversion.js';
import type { Field, Value, ValueByType, ValueType } from '../../../values/types.js';

/** What a line of the step gives its function to work with. */
export interface Operands {
  /** Fields A, B and C, as far as the line names them. */
  readonly fields: readonly (Field | undefined)[];
  readonly target: Field;
  readonly step: Step<{ failIfNoFile: boolean }>;
}

export interface Calculation {
  /** Of what `evaluate` gives, which is then converted to the line's type. */
  readonly type: ValueType;
  readonly evaluate: (a: Value, b: Value, c: Value) => Value | Promise<Value>;
  /** The same for two Numbers that are not null, which lets whole columns stay unboxed. */
  readonly onNumbers?: (a: number, b: number) => number;
}

export interface CalculatorFunction {
  /** For a line that declares no type. */
  readonly defaultType: ValueType;
  compile(operands: Operands): Calculation;
}

export type FunctionTable = Readonly<Record<string, CalculatorFunction>>;

export function operand({ fields }: Operands, position: number): Field {
  const field = fields.at(position);
  if (!field) throw failed(`its calculation needs a field ${'ABC'[position]}`);
  return field;
}

type Arguments<Types extends readonly ValueType[]> = { [K in keyof Types]: ValueByType[Types[K]] };

/** Converts the operands to `types`, and gives null if any of them is null. */
export function calculation<const Types extends readonly ValueType[]>(
  operands: Operands,
  types: Types,
  type: ValueType,
  apply: (...values: Arguments<Types>) => Value,
): Calculation {
  const [first, second, third] = types.map((to, i) => compileConversion(operand(operands, i), to));
  const arity = types.length;
  const call = apply as unknown as (a: Value, b: Value, c: Value) => Value;
  return {
    type,
    evaluate(a, b, c) {
      if (a === null || (arity > 1 && b === null) || (arity > 2 && c === null)) return null;
      const x = first(a);
      const y = second?.(b);
      const z = third?.(c);
      return x === null || y === null || z === null ? null : call(x, y, z);
    },
  };
}

/** A function whose operand and result types are always the same. */
export function fixed<const Types extends readonly ValueType[]>(
  types: Types,
  type: ValueType,
  apply: (...values: Arguments<Types>) => Value,
): CalculatorFunction {
  return { defaultType: type, compile: (operands) => calculation(operands, types, type, apply) };
}
