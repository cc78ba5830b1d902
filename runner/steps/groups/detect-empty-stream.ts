import { Batch } from '../../rows/batch.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';

export default defineStep({
  ids: ['DetectEmptyStream'],
  summary: 'Writes one row of nulls if no row comes, and nothing otherwise.',
  settings: {},
  needsAllRows: true,
  fields: sameFields,
  async run(step) {
    if (await step.input.hasRows()) {
      // Steps that wait for this one expect its whole input to have been read.
      while (await step.input.next());
      return;
    }
    await step.output.send(Batch.fromRows(await step.input.layout(), [[]]));
  },
});
