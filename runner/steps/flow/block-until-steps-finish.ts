import { expanded, expandedInteger, group, list } from '../../kettle/settings.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { requireAwaitable } from './awaitable.js';

export default defineStep({
  ids: ['BlockUntilStepsFinish'],
  summary: 'Holds its rows back until other steps are done.',
  departures: [
    'It does not deadlock when it shares a source with a step that it waits for.',
    'Waiting for any step that its own rows lead to is an error, where Kettle hangs.',
  ],
  settings: {
    awaited: list(
      'steps/step',
      group({ name: expanded('name'), copy: expandedInteger('CopyNr', 0) }),
    ),
  },
  waitsFor: (settings) => settings.awaited.map(({ name }) => name),
  fields: sameFields,
  async run(step) {
    const { awaited } = step.settings;
    requireAwaitable(step, awaited);
    for (const { name, copy } of awaited) await step.waitFor(name, copy);
    for await (const batch of step.input) await step.output.send(batch);
  },
});
