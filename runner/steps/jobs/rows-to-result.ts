import { LIMITS } from '../../limits.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';

export default defineStep({
  ids: ['RowsToResult'],
  summary: 'Hands its rows to the next job entry, and passes them on.',
  limits: [`A result holds at most ${LIMITS.resultRows} rows.`],
  settings: {},
  fields: sameFields,
  async run(step) {
    for await (const batch of step.input) {
      step.run.addResultRows(batch);
      await step.output.send(batch);
    }
  },
});
