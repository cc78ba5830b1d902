import { failed } from '../../errors.js';
import { expanded, expandedInteger, group, list } from '../../kettle/settings.js';
import { sameName } from '../../kettle/transformation.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';

export default defineStep({
  ids: ['BlockUntilStepsFinish'],
  summary: 'Holds its rows back until other steps are done.',
  departures: ['It does not deadlock when it shares a source with a step that it waits for.'],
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
    if (awaited.length === 0) throw failed('it names no step to wait for');
    for (const { name } of awaited) {
      if ([step.name, ...step.output.targets].some((own) => sameName(own, name))) {
        throw failed(`it cannot wait for "${name}", which waits for its rows`);
      }
    }
    for (const { name, copy } of awaited) await step.waitFor(name, copy);
    for await (const batch of step.input) await step.output.send(batch);
  },
});
