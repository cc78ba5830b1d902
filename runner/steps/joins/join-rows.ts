import { compileCondition, conditionFields, conditionSetting } from '../../kettle/condition.js';
import { noEffect, text } from '../../kettle/settings.js';
import { sameName } from '../../kettle/transformation.js';
import { Batch, BATCH_ROWS } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Input, Step } from '../../transformation/step.js';
import { hopsTo } from './hops.js';
import { joinLayouts } from './joined-rows.js';
import { RepeatedRows } from './repeated-rows.js';

export default defineStep({
  ids: ['JoinRows'],
  summary: 'Gives every combination of the rows of its inputs that meets a condition.',
  settings: {
    main: text('main'),
    condition: conditionSetting('compare'),
    tuning: noEffect('directory', 'prefix', 'cache_size'),
  },
  needsAllRows: true,
  async run(step) {
    const { main, condition } = step.settings;
    const [first, ...others] = mainFirst(step, main);
    if (!step.input.connected) return;
    const sides: RepeatedRows[] = [];
    for (const input of others) sides.push(await RepeatedRows.read(step, input));
    const layout = joinLayouts([await first.layout(), ...sides.map((side) => side.layout)]);
    await step.output.send(Batch.empty(layout));
    if (!(await first.hasRows()) || sides.some((side) => side.length === 0)) return;

    const isFiltered = conditionFields(condition).length > 0;
    const test = isFiltered ? compileCondition(condition, layout) : undefined;
    const combine = (batches: AsyncIterable<Batch>, side: RepeatedRows) => cross(batches, side);
    for await (const { columns, length } of sides.reduce(combine, first)) {
      const batch = new Batch(layout, columns, length);
      await step.output.send(test ? batch.filter(test(batch)) : batch);
    }
  },
});

/** As in Kettle, the main input changes places with the first. */
function mainFirst(step: Step, main: string): Input[] {
  const inputs = step.input.apart();
  const sources = hopsTo(step).filter((hop) => hop.enabled);
  const position = sources.findIndex((hop) => sameName(hop.from, main));
  if (position > 0) [inputs[0], inputs[position]] = [inputs[position], inputs[0]];
  return inputs;
}

/** Each row of the batches with each row of the side, which changes fastest. */
async function* cross(batches: AsyncIterable<Batch>, side: RepeatedRows): AsyncGenerator<Batch> {
  let layout: Layout | undefined;
  // Several rows go in one batch only if the whole side fits in it for each.
  const rowsAtOnce = Math.max(1, Math.floor(BATCH_ROWS / side.length));
  for await (const batch of batches) {
    layout ??= joinLayouts([batch.layout, side.layout]);
    for (let start = 0; start < batch.length; start += rowsAtOnce) {
      const count = Math.min(rowsAtOnce, batch.length - start);
      for await (const block of side.blocks()) {
        const positions = new Uint32Array(count * block.length);
        const left = batch.take(positions.map((_, i) => start + Math.floor(i / block.length)));
        const right = count === 1 ? block : block.take(positions.map((_, i) => i % block.length));
        yield left.extend(layout, right.columns);
      }
    }
  }
}
