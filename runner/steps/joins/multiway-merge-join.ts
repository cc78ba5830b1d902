import { unsupported } from '../../errors.js';
import { choice, derived, group, integer, list, text } from '../../kettle/settings.js';
import { sameName } from '../../kettle/transformation.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { hopsTo } from './hops.js';
import { JoinedRows, joinLayouts } from './joined-rows.js';
import { compileKeyComparison, takeGroup, type Cursor, type RowAt } from './sorted/cursor.js';
import { openSortedInputs } from './sorted/sorted-inputs.js';

const MOST_STREAMS = 32;

const stepTags = Array.from({ length: MOST_STREAMS }, (_, n) => [n, text(`step${n}`)] as const);

const sources = derived(
  group({
    count: integer('number_input', 0),
    names: group(Object.fromEntries(stepTags)),
    keys: list('keys/key', text('.')),
  }),
  ({ count, names, keys }) => {
    if (count > MOST_STREAMS) throw unsupported(`it joins more than ${MOST_STREAMS} streams`);
    return Array.from({ length: count }, (_, n) => ({
      name: names[n],
      keys: (keys.at(n) ?? '').split(',').map((key) => key.trim()),
    }));
  },
);

export default defineStep({
  ids: ['MultiwayMergeJoin'],
  summary: 'Joins any number of streams that are sorted on their keys.',
  limits: [`It joins up to ${MOST_STREAMS} streams, and holds the rows of one key in memory.`],
  settings: {
    sources,
    isOuter: choice('join_type', { INNER: false, 'FULL OUTER': true }, false),
  },
  infoInputs: (settings) => settings.sources.map(({ name }) => name),
  needsAllRows: true,
  needsSortedInput: () => true,
  fields: ({ settings, info }) => joinLayouts(settings.sources.map(({ name }) => info(name))),
  async run(step) {
    const joined = step.settings.sources.filter(({ name }) => !isDisabled(step, name));
    if (joined.length === 0) return;
    const cursors = await openSortedInputs(step, joined);
    const layouts = [];
    for (const { name } of joined) layouts.push(await step.inputFrom(name).layout());
    const output = new JoinedRows(step, layouts);
    await join(cursors, step.settings.isOuter, output);
    await output.flush();
    for (const cursor of cursors) await cursor.skipRest();
  },
});

function isDisabled(step: Step, source: string): boolean {
  return hopsTo(step).some((hop) => sameName(hop.from, source) && !hop.enabled);
}

async function join(cursors: Cursor[], isOuter: boolean, output: JoinedRows): Promise<void> {
  const comparisons = cursors.map((left) =>
    cursors.map((right) => compileKeyComparison(left.key.fields, right.key.fields)),
  );
  const compare = (a: number, b: number) => comparisons[a][b](cursors[a], cursors[b]);
  const sides = [...cursors.keys()];
  for (;;) {
    const open = sides.filter((side) => !cursors[side].isDone);
    if (open.length < (isOuter ? 1 : sides.length)) return;
    const least = open.reduce((best, side) => (compare(best, side) > 0 ? side : best));
    const matching = open.filter((side) => compare(least, side) === 0);
    const groups = sides.map((): RowAt[] => []);
    for (const side of matching) {
      const taken = takeGroup(cursors[side], comparisons[side][side]);
      groups[side] = Array.isArray(taken) ? taken : await taken;
    }
    if (!isOuter && matching.length < sides.length) continue;
    const count = groups.reduce((product, rows) => product * (rows.length || 1), 1);
    for (let combination = 0; combination < count; combination++) {
      addCombination(groups, combination, output);
      if (output.isFull) await output.flush();
    }
  }
}

/** The first stream changes fastest, and one with no rows gives nulls. */
function addCombination(groups: RowAt[][], combination: number, output: JoinedRows): void {
  let rest = combination;
  groups.forEach((rows, side) => {
    const size = rows.length || 1;
    output.set(side, rows.at(rest % size));
    rest = Math.floor(rest / size);
  });
}
