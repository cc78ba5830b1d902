import { failed } from '../../errors.js';
import { expanded } from '../../kettle/settings.js';
import { ValueColumn } from '../../rows/column.js';
import { defineStep } from '../../transformation/declaration.js';
import { createField } from '../../values/types.js';

export default defineStep({
  ids: ['DetectLastRow'],
  summary: 'Adds a Boolean that is true on the last row alone.',
  settings: { resultField: expanded('resultfieldname') },
  needsAllRows: true,
  fields: ({ settings, input, name }) =>
    input.append([createField(settings.resultField, 'Boolean', { origin: name })]),
  initialise({ settings }) {
    if (settings.resultField === '') throw failed('it names no result field');
  },
  async run(step) {
    const output = await step.outputLayout();
    for (let batch = await step.input.next(), next; batch; batch = next) {
      next = await step.input.next();
      const flags = new Array<boolean>(batch.length).fill(false);
      flags[batch.length - 1] = !next;
      await step.output.send(batch.extend(output, [new ValueColumn(flags)]));
    }
  },
});
