import { fieldSetting } from '../../kettle/field-setting.js';
import { derived, flag, group, list, text, type Setting } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { ConstantColumn } from '../../rows/column.js';
import type { Layout } from '../../rows/layout.js';
import type { Step } from '../../transformation/step.js';
import type { Field, Value } from '../../values/types.js';

export interface ConstantLine {
  field: Field;
  value: string;
  alwaysEmpty: boolean;
}

const line = group({
  field: fieldSetting({ trim: [] }),
  value: text('nullif'),
  alwaysEmpty: flag('set_empty_string'),
});

/** The field list of Constant and RowGenerator. Lines with no name count for nothing. */
export const constantLines: Setting<ConstantLine[]> = derived(list('fields/field', line), (lines) =>
  lines.filter(({ field }) => field.name !== ''),
);

export function valueOfLine(line: ConstantLine, parse: (text: string) => Value): Value {
  if (line.alwaysEmpty) return line.field.type === 'String' ? '' : null;
  return line.value === '' ? null : parse(line.value);
}

export function constantColumns(values: readonly Value[], length: number): ConstantColumn[] {
  return values.map((value) => new ConstantColumn(value, length));
}

export function repeatRow(layout: Layout, values: readonly Value[], length: number): Batch {
  return new Batch(layout, constantColumns(values, length), length);
}

/** Adds the same values to every input row; a step that needs no input makes one row without. */
export async function appendValues(step: Step, values: readonly Value[], needsInput = true) {
  const layout = await step.outputLayout();
  if (!needsInput && !step.input.connected) {
    step.metrics.read++;
    await step.output.send(repeatRow(layout, values, 1));
  }
  for await (const batch of step.input) {
    await step.output.send(batch.extend(layout, constantColumns(values, batch.length)));
  }
}
