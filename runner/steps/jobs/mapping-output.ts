import { Batch } from '../../rows/batch.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { portsOf } from './mapping/ports.js';

export default defineStep({
  ids: ['MappingOutput'],
  summary: 'Hands its rows back to the parent transformation.',
  settings: {},
  fields: sameFields,
  async run(step) {
    const toParent = portsOf(step)?.outputs.get(step.name);
    if (!(await step.input.hasRows())) await toParent?.(Batch.empty(await step.input.layout()));
    for await (const batch of step.input) {
      await step.output.send(batch);
      await toParent?.(batch);
    }
  },
});
