import { flag, group, list, text } from '../../kettle/settings.js';
import { BATCH_ROWS } from '../../rows/batch.js';
import { conform } from '../../rows/conform.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { KeyFields } from '../groups/keys/key-fields.js';
import { Cursor } from './sorted/cursor.js';
import { mergeSorted } from './sorted/merge.js';
import { loadAndWatch } from './sorted/sorted-inputs.js';

export default defineStep({
  ids: ['SortedMerge'],
  summary: 'Interleaves sorted streams, or the copies of a sort, into one sorted stream.',
  departures: ['A descending key works even if no SortRows has marked the field as descending.'],
  settings: {
    keys: list('fields/field', group({ name: text('name'), ascending: flag('ascending') })),
  },
  needsAllRows: true,
  needsSortedInput: () => true,
  fields: ({ settings, input }) => markDirections(input, settings.keys),
  async run(step) {
    const { keys } = step.settings;
    const inputs = [];
    // Kettle starts from its last input, which shows among equal keys.
    for (const input of step.input.apart().reverse()) {
      if (await input.hasRows()) inputs.push(input);
    }
    if (inputs.length === 0) return;
    const layout = markDirections(await inputs[0].layout(), keys);
    const names = keys.map(({ name }) => name);
    const key = KeyFields.named(layout, names);
    const cursors = inputs.map((input) => {
      const next = () => input.next().then((batch) => batch && conform(batch, layout));
      return new Cursor({ next }, key);
    });
    const labels = cursors.map(() => 'the rows of one of its inputs');
    await loadAndWatch(step, cursors, labels);
    const merged = mergeSorted(cursors, layout, { stable: false, batchRows: BATCH_ROWS });
    for await (const batch of merged) await step.output.send(batch);
  },
});

/** A field that a sort has marked as descending stays so: Kettle goes by that mark. */
function markDirections(input: Layout, keys: { name: string; ascending: boolean }[]): Layout {
  return keys.reduce((layout, { name, ascending }) => {
    const index = layout.indexOf(name);
    if (index < 0 || ascending) return layout;
    return layout.replace(index, { ...layout.fields[index], descending: true });
  }, input);
}
