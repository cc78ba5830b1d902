import { cannotLoad } from '../../errors.js';
import { group, list, parsed, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { editRows } from '../../transformation/edit-rows.js';
import { compileConversion } from '../../values/conversion.js';
import { createField } from '../../values/types.js';

function bound(path: string) {
  return parsed(path, (value) => {
    const number = value.trim() === '' ? NaN : Number(value);
    if (Number.isNaN(number)) throw cannotLoad(`<${path}> is "${value}", which is not a number`);
    return number;
  });
}

export default defineStep({
  ids: ['NumberRange'],
  summary: 'Adds the names of the ranges in which a number lies.',
  settings: {
    source: text('inputField'),
    target: text('outputField'),
    fallback: text('fallBackValue'),
    ranges: list(
      'rules/rule',
      group({ lower: bound('lower_bound'), upper: bound('upper_bound'), label: text('value') }),
    ),
  },
  errorHop: true,
  fields: ({ settings, input, name: origin }) =>
    input.append([createField(settings.target, 'String', { length: 255, origin })]),
  run: (step) =>
    editRows(
      step,
      (input) => {
        const { source, fallback, ranges } = step.settings;
        const index = input.require(source);
        const numberOf = compileConversion(input.fields[index], 'Number');
        return (row) => {
          const value = numberOf(row.get(index)) ?? NaN;
          const holding = ranges.filter(
            (one) => one.label && value >= one.lower && value < one.upper,
          );
          row.set(input.size, holding.map(({ label }) => label).join(',') || fallback || null);
        };
      },
      'NumberRange001',
    ),
});
