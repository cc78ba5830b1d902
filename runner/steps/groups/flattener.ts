import { failed } from '../../errors.js';
import { list, text } from '../../kettle/settings.js';
import type { Batch, Row } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import { positionsWithout, SummaryRows } from './summary-rows.js';

export default defineStep({
  ids: ['Flattener', 'Flatterner'],
  summary: 'Spreads the values of one field in consecutive rows over several fields of one row.',
  settings: { source: text('field_name'), targets: list('fields/field', text('name')) },
  needsAllRows: true,
  fields({ settings: { source, targets }, input, name: origin }) {
    const added = targets.map((name) => ({
      ...input.field(source),
      name,
      origin,
      lazy: undefined,
    }));
    return input.pick(positionsWithout(input, [input.require(source)])).append(added);
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { source, targets } = step.settings;
    if (targets.length === 0) throw failed('it names no target field');
    const input = await step.input.layout();
    const index = input.require(source);
    const rows = new SummaryRows(step, await step.outputLayout(), positionsWithout(input, [index]));
    const values: Row = [];
    let last: Batch | undefined;
    for await (const batch of step.input) {
      for (let row = 0; row < batch.length; row++) {
        values.push(batch.columns[index].get(row));
        if (values.length === targets.length) rows.add(batch, row, values.splice(0));
      }
      await rows.flush();
      last = batch;
    }
    if (last && values.length > 0) rows.add(last, last.length - 1, values);
    await rows.flush();
  },
});
