import { failed } from '../../errors.js';
import { choice, group, list, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { JoinedRows, joinLayouts } from './joined-rows.js';
import { compileKeyComparison, takeGroup, type Cursor, type RowAt } from './sorted/cursor.js';
import { openSortedInputs } from './sorted/sorted-inputs.js';

/** Whether unmatched rows of each stream are kept. */
interface Kept {
  left: boolean;
  right: boolean;
}

const JOIN_TYPES: Record<string, Kept> = {
  INNER: { left: false, right: false },
  'LEFT OUTER': { left: true, right: false },
  'RIGHT OUTER': { left: false, right: true },
  'FULL OUTER': { left: true, right: true },
};

export default defineStep({
  ids: ['MergeJoin'],
  summary: 'Joins two streams that are sorted on their keys.',
  limits: ['The rows of the second stream that share one key are held in memory.'],
  settings: {
    first: group({ name: text('step1'), keys: list('keys_1/key', text('.')) }),
    second: group({ name: text('step2'), keys: list('keys_2/key', text('.')) }),
    kept: choice('join_type', JOIN_TYPES, JOIN_TYPES.INNER),
  },
  infoInputs: ({ first, second }) => [first.name, second.name],
  needsAllRows: true,
  needsSortedInput: ({ first }) => first.keys.length > 0,
  fields: ({ settings, info }) =>
    joinLayouts([settings.first.name, settings.second.name].map(info)),
  initialise({ settings: { first, second } }) {
    if (!first.name || !second.name) throw failed('it must name both of the steps that it joins');
  },
  async run(step) {
    const { first, second, kept } = step.settings;
    const [left, right] = await openSortedInputs(step, [first, second]);
    const layouts = [];
    for (const { name } of [first, second]) layouts.push(await step.inputFrom(name).layout());
    const output = new JoinedRows(step, layouts);
    await join(left, right, kept, output);
    await output.flush();
    await left.skipRest();
    await right.skipRest();
  },
});

async function join(left: Cursor, right: Cursor, kept: Kept, output: JoinedRows): Promise<void> {
  const compare = compileKeyComparison(left.key.fields, right.key.fields);
  const compareLefts = compileKeyComparison(left.key.fields);
  const compareRights = compileKeyComparison(right.key.fields);
  const pair = (one?: RowAt, other?: RowAt): boolean => {
    output.set(0, one);
    output.set(1, other);
    return output.isFull;
  };
  while (left.isDone ? kept.right && !right.isDone : kept.left || !right.isDone) {
    const isPaired = !left.isDone && !right.isDone;
    const order = isPaired ? compare(left, right) : Number(left.isDone) - Number(right.isDone);
    if (order < 0) {
      if (kept.left && pair(left, undefined)) await output.flush();
      if (left.advance()) await left.load();
    } else if (order > 0) {
      if (kept.right && pair(undefined, right)) await output.flush();
      if (right.advance()) await right.load();
    } else {
      const first = left.mark();
      const taken = takeGroup(right, compareRights);
      const matches = Array.isArray(taken) ? taken : await taken;
      do {
        for (const match of matches) if (pair(left, match)) await output.flush();
        if (left.advance()) await left.load();
      } while (!left.isDone && compareLefts(first, left) === 0);
    }
  }
}
