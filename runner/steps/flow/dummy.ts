import { defineStep, sameFields } from '../../transformation/declaration.js';

export default defineStep({
  ids: ['Dummy'],
  summary: 'Passes rows on unchanged.',
  settings: {},
  fields: sameFields,
  async run(step) {
    for await (const batch of step.input) await step.output.send(batch);
  },
});
