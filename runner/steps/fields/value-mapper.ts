import { failed } from '../../errors.js';
import { group, list, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { editRows } from '../../transformation/edit-rows.js';
import { compileConversion } from '../../values/conversion.js';
import { compileCompatibleFormatter } from '../../values/java-text.js';
import { createField } from '../../values/types.js';
import { withoutLazy } from './string-rules.js';

export default defineStep({
  ids: ['ValueMapper'],
  summary: 'Maps the values of a field through a list, in place or into a new field.',
  departures: ['An empty value that maps to an empty value gives null, where Kettle fails.'],
  settings: {
    source: text('field_to_use'),
    target: text('target_field'),
    fallback: text('non_match_default'),
    pairs: list('fields/field', group({ from: text('source_value'), to: text('target_value') })),
  },
  fields({ settings: { source, target, fallback, pairs }, input, name: origin }) {
    if (target === '') return withoutLazy(input, source);
    const length = pairs.reduce((most, { to }) => Math.max(most, to.length), fallback.length) || -1;
    return input.append([createField(target, 'String', { length, origin })]);
  },
  run: (step) =>
    editRows(step, (input, output) => {
      const { source, target, fallback, pairs } = step.settings;
      if (pairs.filter(({ from }) => from === '').length > 1) {
        throw failed('more than one of its source values is empty');
      }
      const mapping = new Map(pairs.map(({ from, to }) => [from, to]));
      const from = input.require(source);
      const to = target === '' ? from : input.size;
      const textOf = compileCompatibleFormatter(input.fields[from]);
      const convert = compileConversion(createField(source, 'String'), output.fields[to].type);
      return (row) => {
        const key = textOf(row.get(from)) ?? '';
        const mapped = mapping.get(key) ?? (key && fallback ? fallback : undefined);
        if (mapped !== undefined) row.set(to, convert(mapped || null));
      };
    }),
});
