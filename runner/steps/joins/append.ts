import { failed } from '../../errors.js';
import { text } from '../../kettle/settings.js';
import { conform } from '../../rows/conform.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { firstKnownLayout, requireSameLayout } from './same-layout.js';

export default defineStep({
  ids: ['Append'],
  summary: 'Writes all the rows of one stream, and then all those of another.',
  settings: { head: text('head_name'), tail: text('tail_name') },
  infoInputs: ({ head, tail }) => [head, tail],
  fields: ({ settings: { head, tail }, info }) => firstKnownLayout([head, tail], info),
  initialise({ settings: { head, tail } }) {
    if (!head || !tail) throw failed('it must name both a head and a tail step');
  },
  async run(step) {
    const { head, tail } = step.settings;
    let layout: Layout | undefined;
    for (const source of [head, tail]) {
      if (source === tail) await requireSameLayout(step, head, tail);
      for await (const batch of step.inputFrom(source)) {
        await step.output.send(conform(batch, (layout ??= batch.layout)));
      }
    }
  },
});
