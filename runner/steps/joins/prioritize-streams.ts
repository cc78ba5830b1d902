import { failed } from '../../errors.js';
import { list, text } from '../../kettle/settings.js';
import { conform } from '../../rows/conform.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { firstKnownLayout } from './same-layout.js';

export default defineStep({
  ids: ['PrioritizeStreams'],
  summary: 'Writes its input streams whole, one after another in the listed order.',
  departures: [
    'Streams whose layouts differ are merged by position. Kettle fails on them only if their first rows happen to have arrived when it starts.',
  ],
  settings: { sources: list('steps/step', text('name')) },
  infoInputs: ({ sources }) => sources,
  fields: ({ settings, info }) => firstKnownLayout(settings.sources, info),
  async run(step) {
    const inputs = step.settings.sources.map((source) => step.inputFrom(source));
    if (inputs.length === 0) throw failed('it names no step to read from');
    let layout: Layout | undefined;
    for (const input of inputs) {
      for await (const batch of input) {
        await step.output.send(conform(batch, (layout ??= batch.layout)));
      }
    }
  },
});
