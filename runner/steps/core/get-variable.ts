import { fieldSetting } from '../../kettle/field-setting.js';
import { group, list, parsed } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileTextConversion } from '../../values/text-conversion.js';
import { appendGenerated, forEachBatch } from './generated-fields.js';

export default defineStep({
  ids: ['GetVariable'],
  summary: 'Adds the values of variables to every row, or writes one row of them.',
  settings: {
    lines: list(
      'fields/field',
      group({
        field: fieldSetting(),
        value: parsed('variable', (text, variables) => (text ? variables.expand(text) : null)),
      }),
    ),
  },
  fields({ settings: { lines }, input, name: origin }) {
    // A field with no length takes that of the step's longest value.
    const longest = Math.max(-1, ...lines.map(({ value }) => value?.length ?? -1));
    const lengthOf = (length: number) => (length < 0 ? longest : length);
    return input.append(
      lines.map(({ field }) => ({ ...field, length: lengthOf(field.length), origin })),
    );
  },
  async run(step) {
    if (step.input.connected && !(await step.input.hasRows())) return;
    const values = step.settings.lines.map(({ field, value }) =>
      compileTextConversion(field)(value),
    );
    await appendGenerated(
      step,
      values.map((value) => forEachBatch(() => value)),
    );
  },
});
