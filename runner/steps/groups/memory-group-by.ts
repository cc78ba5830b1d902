import { Batch, type Row } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { isYes } from '../../values/defaults.js';
import { compileHashCode } from '../../values/keys.js';
import type { Field } from '../../values/types.js';
import type { Accumulator } from './aggregates/accumulators.js';
import {
  bindAggregate,
  fieldOrBlank,
  maskedResultField,
  type BoundAggregate,
} from './aggregates/aggregation.js';
import { groupingSetting, isCount } from './aggregates/settings.js';
import { hashMapOrder } from './keys/hash-order.js';
import { KeyFields } from './keys/key-fields.js';
import { KeyIndex } from './keys/key-index.js';

const TOTALS_ARE_NUMBERS = 'KETTLE_COMPATIBILITY_MEMORY_GROUP_BY_SUM_AVERAGE_RETURN_NUMBER_TYPE';
/** The size at which Kettle's hash table starts, which decides the order of the groups. */
const INITIAL_BUCKETS = 8192;

export default defineStep({
  ids: ['MemoryGroupBy'],
  summary: 'Aggregates rows by their group fields, with no need for sorted input.',
  limits: ['It holds every group in memory, up to 16 million.'],
  departures: [
    'A standard deviation skips nulls, on which Kettle crashes.',
    'MIN and MAX do not change places on a field that a sort has marked as descending.',
    'A sum of BigNumbers is exact.',
  ],
  settings: { grouping: groupingSetting },
  needsAllRows: true,
  fields({ settings: { grouping }, input, name, variables }) {
    const keys = grouping.keys.map((key) => ({ ...fieldOrBlank(input, key), lazy: undefined }));
    const results = grouping.aggregates.map((setting): Field => {
      const field = maskedResultField(setting, input, name);
      const isTotal = setting.kind === 'SUM' || setting.kind === 'AVERAGE';
      const asNumber = isTotal && isYes(variables.get(TOTALS_ARE_NUMBERS));
      return asNumber ? { ...field, type: 'Number' } : field;
    });
    return Layout.EMPTY.append([...keys, ...results]);
  },
  async run(step) {
    const { keys, aggregates, alwaysOneRow } = step.settings.grouping;
    const [input, output] = [await step.input.layout(), await step.outputLayout()];
    if (!(await step.input.hasRows())) {
      const row = [
        ...keys.map(() => null),
        ...aggregates.map((one) => (isCount(one.kind) ? 0 : null)),
      ];
      if (alwaysOneRow) await step.output.send(Batch.fromRows(output, [row]));
      return;
    }
    const key = KeyFields.named(input, keys);
    const context = { input, variables: step.variables, inMemory: true };
    const bound = aggregates.map((one, i) =>
      bindAggregate(one, output.fields[keys.length + i], context),
    );
    const groups = await readAllGroups(step, key, bound);
    const hashCodes = groups.keys.map(compileRowHash(key.fields));
    const writer = step.output.rows(output);
    for (const id of hashMapOrder(hashCodes, INITIAL_BUCKETS)) {
      writer.add([...groups.keys[id], ...groups.accumulators.map((ofAll) => ofAll[id].result())]);
      if (writer.isFull) await writer.flush();
    }
  },
});

async function readAllGroups(step: Step, key: KeyFields, aggregates: BoundAggregate[]) {
  const index = new KeyIndex(key.fields);
  const keys: Row[] = [];
  const accumulators = aggregates.map((): Accumulator[] => []);
  for await (const batch of step.input) {
    const ids = index.add(key.columnsOf(batch), batch.length);
    for (let row = 0; row < ids.length; row++) {
      if (ids[row] < keys.length) continue;
      keys.push(key.valuesAt(batch, row));
      aggregates.forEach(({ start }, i) => accumulators[i].push(start()));
    }
    aggregates.forEach(({ columnOf }, i) => {
      const column = columnOf(batch);
      let row = 0;
      try {
        for (; row < ids.length; row++) accumulators[i][ids[row]].add(column.get(row));
      } catch (error) {
        step.reject(batch, row, error);
      }
    });
  }
  return { keys, accumulators };
}

/** Java's `Arrays.deepHashCode`. */
function compileRowHash(fields: readonly Field[]): (row: Row) => number {
  const hashes = fields.map(compileHashCode);
  const mix = (hash: number, value: Row[number], i: number) =>
    (Math.imul(hash, 31) + (value === null || value === '' ? 0 : hashes[i](value))) | 0;
  return (row) => row.reduce(mix, 1);
}
