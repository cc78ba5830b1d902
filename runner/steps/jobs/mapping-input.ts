import { fieldSetting } from '../../kettle/field-setting.js';
import { derived, flag, list } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { conform } from '../../rows/conform.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { portsOf } from './mapping/ports.js';

export default defineStep({
  ids: ['MappingInput'],
  summary: 'Gives the rows that the parent transformation sends to this one.',
  departures: ['With no parent it gives no rows, where Kettle fails after a minute.'],
  settings: {
    required: derived(list('fields/field', fieldSetting()), (all) =>
      all.filter(({ name }) => name !== ''),
    ),
    sortsFields: flag('fields/select_unspecified'),
  },
  fields: ({ settings }) => new Layout(settings.required),
  async run(step) {
    const { required, sortsFields } = step.settings;
    const source = portsOf(step)?.inputs.get(step.name);
    if (!source) return;
    let shape: { input: Layout; order: number[]; output: Layout } | undefined;
    for await (const batch of source) {
      shape ??= shapeOf(
        batch.layout,
        required.map(({ name }) => name),
        sortsFields,
      );
      const { columns } = conform(batch, shape.input);
      step.metrics.read += batch.length;
      await step.output.send(
        new Batch(
          shape.output,
          shape.order.map((index) => columns[index]),
          batch.length,
        ),
      );
    }
  },
});

/** If fields are sorted, the required ones come first, and the others by name. */
function shapeOf(input: Layout, required: string[], sorts: boolean) {
  const { names } = input;
  const first = required.map((name) => input.require(name));
  const others = [...names.keys()].filter((index) => !first.includes(index));
  others.sort((a, b) => (names[a] < names[b] ? -1 : 1));
  const order = sorts ? [...first, ...others] : [...names.keys()];
  return { input, order, output: input.pick(order) };
}
