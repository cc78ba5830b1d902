import { fieldSetting } from '../../kettle/field-setting.js';
import { derived, flag, group, list, text, type Setting } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { ConstantColumn } from '../../rows/column.js';
import type { Layout } from '../../rows/layout.js';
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

export function repeatRow(layout: Layout, values: readonly Value[], length: number): Batch {
  const columns = values.map((value) => new ConstantColumn(value, length));
  return new Batch(layout, columns, length);
}
