import { locate } from '../../errors.js';
import { fieldSetting } from '../../kettle/field-setting.js';
import { flag, group, list, text } from '../../kettle/settings.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileParser } from '../../values/conversion.js';
import type { Field, Value } from '../../values/types.js';

interface GridColumn {
  field: Field;
  alwaysEmpty: boolean;
  nullIf: string;
}

export default defineStep({
  ids: ['DataGrid'],
  summary: 'Writes rows that are typed into the step.',
  settings: {
    columns: list(
      'fields/field',
      group({
        field: fieldSetting({ trim: [] }),
        alwaysEmpty: flag('set_empty_string'),
        nullIf: text('field_null_if'),
      }),
    ),
    lines: list('data/line', list('item', text('.'))),
  },
  fields: ({ settings, name }) =>
    Layout.EMPTY.append(settings.columns.map(({ field }) => ({ ...field, origin: name }))),
  async run(step) {
    const readers = step.settings.columns.map(compileCellReader);
    const writer = step.output.rows(await step.outputLayout());
    for (const [index, cells] of step.settings.lines.entries()) {
      try {
        writer.add(readers.map((read, column) => read(cells[column] ?? '')));
      } catch (error) {
        throw locate(error, { row: index + 1 });
      }
      if (writer.isFull) await writer.flush();
    }
  },
});

function compileCellReader({ field, alwaysEmpty, nullIf }: GridColumn): (cell: string) => Value {
  if (alwaysEmpty) return () => (field.type === 'String' ? '' : null);
  const parse = compileParser(field);
  return (cell) => {
    if (nullIf !== '' && cell === nullIf) return null;
    if (/^ +$/.test(cell)) return field.type === 'String' ? '' : null;
    return parse(cell);
  };
}
