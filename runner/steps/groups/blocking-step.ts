import { BatchQueue } from '../../files/batch-queue.js';
import { flag, noEffect } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';

const ROWS_IN_MEMORY = 50_000;

export default defineStep({
  ids: ['BlockingStep'],
  summary: 'Waits for the end of its input, then passes on the last row or all of them.',
  settings: {
    passesAll: flag('pass_all_rows'),
    tuning: noEffect('directory', 'prefix', 'cache_size', 'compress'),
  },
  fields: sameFields,
  async run(step) {
    if (!step.settings.passesAll) {
      let last: Batch | undefined;
      for await (const batch of step.input) last = batch;
      if (last) await step.output.send(last.slice(last.length - 1));
      return;
    }
    const held = new BatchQueue(ROWS_IN_MEMORY);
    step.run.onClose(() => held.close());
    for await (const batch of step.input) await held.push(batch);
    for (let batch; (batch = await held.shift());) await step.output.send(batch);
  },
});
