import { failed } from '../../errors.js';
import { flag, group, list, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { editRows, type RowEditor } from '../../transformation/edit-rows.js';
import type { Layout } from '../../rows/layout.js';
import { compileReplacement, requireListedOnce } from './replacement.js';
import { withoutLazy } from './string-rules.js';

export default defineStep({
  ids: ['SetValueConstant'],
  summary: 'Overwrites fields with fixed values.',
  settings: {
    expands: flag('usevar'),
    lines: list(
      'fields/field',
      group({
        name: text('name'),
        value: text('value'),
        mask: text('mask'),
        isEmptyString: flag('set_empty_string'),
      }),
    ),
  },
  errorHop: true,
  fields: ({ settings, input }) =>
    settings.lines.map(({ name }) => name).reduce(withoutLazy, input),
  run(step) {
    const { lines, expands } = step.settings;
    function compileEditor(input: Layout): RowEditor {
      if (lines.length === 0) throw failed('it lists no field');
      requireListedOnce(lines.map(({ name }) => name));
      const edits = lines.map(({ name, value, ...rest }) => {
        const given = expands ? step.variables.expand(value) : value;
        const replacement = { ...rest, text: value === '' ? null : given };
        return {
          index: input.require(name),
          value: compileReplacement(input.field(name), replacement),
        };
      });
      return (row) => {
        for (const { index, value } of edits) row.set(index, value());
      };
    }
    return editRows(step, compileEditor, 'SVC001');
  },
});
