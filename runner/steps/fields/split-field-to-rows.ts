import { failed } from '../../errors.js';
import { expanded, flag, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileFormatter } from '../../values/conversion.js';
import { createDefaultField } from '../../values/defaults.js';
import { compileJavaRegex, quoteJavaRegex, splitByRegex } from '../../values/java-regex.js';
import { createField } from '../../values/types.js';
import { repeatRows } from './row-repeater.js';
import { requireString } from './string-rules.js';

export default defineStep({
  ids: ['SplitFieldToRows3'],
  summary: 'Repeats a row for each part into which a delimiter splits a String.',
  settings: {
    source: expanded('splitfield'),
    delimiter: expanded('delimiter'),
    isRegex: flag('delimiter_is_regex'),
    target: text('newfield'),
    numbersRows: flag('rownum'),
    numberField: expanded('rownum_field'),
    restartsNumbers: flag('resetrownumber'),
  },
  fields({ settings: { target, numbersRows, numberField }, input, name: origin }) {
    if (target === '' || (numbersRows && numberField === ''))
      throw failed('a new field has no name');
    const number = createDefaultField(numberField, 'Integer', { length: 10, precision: 0, origin });
    return input.append([
      createField(target, 'String', { origin }),
      ...(numbersRows ? [number] : []),
    ]);
  },
  initialise: ({ settings: { delimiter, isRegex } }) =>
    compileJavaRegex(isRegex ? delimiter : quoteJavaRegex(delimiter), { flags: 'g' }),
  async run(step, regex) {
    if (!(await step.input.hasRows())) return;
    const { source, delimiter, isRegex, restartsNumbers } = step.settings;
    const output = await step.outputLayout();
    const input = await step.input.layout();
    const index = requireString(input, source);
    const textOf = compileFormatter(input.fields[index]);
    let number = 0;
    for await (const batch of step.input) {
      await repeatRows(step, batch, output, (row) => {
        const value = textOf(batch.columns[index].get(row)) ?? '';
        const parts =
          isRegex || !delimiter ? splitByRegex(value, regex, -1) : value.split(delimiter);
        if (restartsNumbers) number = 0;
        return parts.map((part) => [part, ++number]);
      });
    }
  },
});
