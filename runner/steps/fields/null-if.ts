import { group, list, text } from '../../kettle/settings.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { editRows } from '../../transformation/edit-rows.js';
import { compileComparison } from '../../values/comparison.js';
import { compileParser } from '../../values/conversion.js';
import { createField } from '../../values/types.js';

export default defineStep({
  ids: ['NullIf'],
  summary: 'Sets a field to null where it has a given value.',
  settings: { lines: list('fields/field', group({ name: text('name'), value: text('value') })) },
  fields: sameFields,
  run: (step) =>
    editRows(step, (input) => {
      const edits = step.settings.lines.map(({ name, value }) => {
        const field = input.field(name);
        const unwanted = compileParser(createField(name, field.type, { mask: field.mask }))(
          value || null,
        );
        return { index: input.require(name), unwanted, compare: compileComparison(field) };
      });
      return (row) => {
        for (const { index, unwanted, compare } of edits) {
          if (compare(row.get(index), unwanted) === 0) row.set(index, null);
        }
      };
    }),
});
