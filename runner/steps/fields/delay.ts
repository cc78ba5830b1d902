import { setTimeout } from 'node:timers/promises';
import { choice, expandedInteger } from '../../kettle/settings.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { DAY, HOUR, MINUTE, SECOND } from '../../values/calendar.js';

export default defineStep({
  ids: ['Delay'],
  summary: 'Waits before it passes on each row.',
  settings: {
    amount: expandedInteger('timeout', 0),
    unit: choice(
      'scaletime',
      { milliseconds: 1, seconds: SECOND, minutes: MINUTE, hours: HOUR },
      SECOND,
    ),
  },
  fields: sameFields,
  async run(step) {
    const delay = step.settings.amount * step.settings.unit;
    for await (const batch of step.input) {
      if (delay <= 0) await step.output.send(batch);
      for (let row = 0; delay > 0 && row < batch.length; row++) {
        // A timer of more than 24 days would fire at once.
        for (let left = delay; left > 0; left -= DAY) {
          await setTimeout(Math.min(left, DAY), undefined, { signal: step.run.signal });
        }
        await step.output.send(batch.take([row]));
      }
    }
  },
});
