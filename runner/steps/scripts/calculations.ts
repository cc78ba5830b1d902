import { failed, locate } from '../../errors.js';
import { valueType } from '../../kettle/field-setting.js';
import { group, integer, list, text } from '../../kettle/settings.js';
import type { Layout } from '../../rows/layout.js';
import type { EditableRow, RowEditor } from '../../transformation/edit-rows.js';
import { createDefaultField } from '../../values/defaults.js';
import type { Field, Value } from '../../values/types.js';

// What Formula and Janino share: a list of expressions, each of which adds or replaces a field.

export const calculationsSetting = list(
  'formula',
  group({
    name: text('field_name'),
    source: text('formula_string'),
    type: valueType('value_type'),
    length: integer('value_length', -1),
    precision: integer('value_precision', -1),
    replaces: text('replace_field'),
  }),
);

export type Calculation = ReturnType<typeof calculationsSetting.read>[number];

export function calculatedFields(
  calculations: readonly Calculation[],
  input: Layout,
  origin: string,
): Layout {
  return calculations.reduce((layout, { name, type, length, precision, replaces }) => {
    const formats = { length, precision, origin, lazy: undefined };
    if (replaces === '')
      return name === '' ? layout : layout.append([createDefaultField(name, type, formats)]);
    return layout.replace(layout.require(replaces), { ...layout.field(replaces), ...formats });
  }, input);
}

/** Each calculation sees the results of those before it. */
export function compileCalculations(
  calculations: readonly Calculation[],
  [input, output]: [Layout, Layout],
  compile: (calculation: Calculation, target: Field) => (row: EditableRow) => Value,
): RowEditor {
  let next = input.size;
  const compiled = calculations.map((calculation) => {
    if (calculation.name === '')
      throw failed(`the expression ${calculation.source} has no field name`);
    const index = calculation.replaces === '' ? next++ : input.require(calculation.replaces);
    return {
      index,
      field: calculation.name,
      calculate: compile(calculation, output.fields[index]),
    };
  });
  return (row) => {
    for (const { index, field, calculate } of compiled) {
      try {
        row.set(index, calculate(row));
      } catch (error) {
        throw locate(error, { field });
      }
    }
  };
}
