import { locate } from '../../errors.js';
import { flag, list } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileLine } from './calculator/columns.js';
import { line } from './calculator/lines.js';

export default defineStep({
  ids: ['Calculator'],
  summary: 'Adds fields that are calculated from up to three others.',
  limits: ['GET_FILE_ENCODING goes by the byte order mark, and without one gives the default.'],
  departures: [
    'BigNumber products and remainders are exact and quotients have at least 16 digits, where Kettle rounds to the digits of the longer operand.',
    'ABS, CEIL, FLOOR and ROUND_1 do not pass a BigNumber or an Integer through a double.',
    'Adding to a null Date, or adding a null amount, gives null, where Kettle fails.',
    'COMBINATION_2 of Integers squares B, and ADD3 of Booleans heeds C.',
    'REMOVE_TIME_FROM_DATE gives the first time of a day whose midnight is skipped, where Kettle fails.',
  ],
  settings: { failIfNoFile: flag('failIfNoFile'), lines: list('calculation', line) },
  fields: ({ settings, input, name: origin }) =>
    input.append(
      settings.lines.filter((one) => !one.isTemporary).map(({ field }) => ({ ...field, origin })),
    ),
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { lines } = step.settings;
    const output = await step.outputLayout();
    const input = await step.input.layout();
    const all = input.append(lines.map(({ field }) => field));
    const calculators = lines.map((one) => {
      try {
        return compileLine(one, all, step);
      } catch (error) {
        throw locate(error, { field: one.field.name });
      }
    });
    for await (const batch of step.input) {
      const columns = [...batch.columns];
      for (const calculate of calculators) columns.push(await calculate(batch, columns));
      const added = columns.slice(input.size).filter((_, index) => !lines[index].isTemporary);
      await step.output.send(batch.extend(output, added));
    }
  },
});
