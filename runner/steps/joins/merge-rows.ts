import { failed } from '../../errors.js';
import { list, text } from '../../kettle/settings.js';
import { BATCH_ROWS } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileComparison } from '../../values/comparison.js';
import { createField } from '../../values/types.js';
import { KeyFields } from '../groups/keys/key-fields.js';
import { SummaryRows } from '../groups/summary-rows.js';
import { firstKnownLayout, requireSameLayout } from './same-layout.js';
import { compileKeyComparison, type Cursor, type RowAt } from './sorted/cursor.js';
import { openSortedInputs } from './sorted/sorted-inputs.js';

const USE_REFERENCE = 'KETTLE_COMPATIBILITY_MERGE_ROWS_USE_REFERENCE_STREAM_WHEN_IDENTICAL';

export default defineStep({
  ids: ['MergeRows'],
  summary: 'Compares two sorted streams, and flags rows as identical, changed, new or deleted.',
  settings: {
    reference: text('reference'),
    compare: text('compare'),
    keys: list('keys/key', text('.')),
    values: list('values/value', text('.')),
    flagField: text('flag_field'),
  },
  infoInputs: ({ reference, compare }) => [reference, compare],
  needsAllRows: true,
  needsSortedInput: ({ keys }) => keys.length > 0,
  fields: ({ settings: { reference, compare, flagField }, info, name }) =>
    withFlag(firstKnownLayout([reference, compare], info), flagField, name),
  initialise({ settings: { reference, compare } }) {
    if (!reference || !compare) throw failed('it must name both a reference and a compare step');
  },
  async run(step) {
    const { reference, compare, keys, values, flagField } = step.settings;
    await requireSameLayout(step, reference, compare);
    const sources = [reference, compare].map((name) => ({ name, keys }));
    const [old, fresh] = await openSortedInputs(step, sources);
    if (old.isDone && fresh.isDone) return;
    const { layout } = (old.isDone ? fresh : old).batch;
    const output = withFlag(layout, flagField, step.name);
    const rows = new SummaryRows(step, output, [...layout.fields.keys()]);
    const isIdentical = compileIdentity(KeyFields.named(layout, fresh.isDone ? [] : values));
    const keepsOld = (step.variables.get(USE_REFERENCE) || 'N').toUpperCase() !== 'N';
    await flagRows(old, fresh, rows, { isIdentical, keepsOld });
  },
});

function withFlag(layout: Layout, flagField: string, origin: string): Layout {
  if (flagField === '') throw failed('it names no flag field');
  return layout.append([createField(flagField, 'String', { origin })]);
}

interface PairRules {
  isIdentical: (a: RowAt, b: RowAt) => boolean;
  /** Whether an identical pair gives its reference row. */
  keepsOld: boolean;
}

function compileIdentity({ fields, indices }: KeyFields): PairRules['isIdentical'] {
  const comparisons = fields.map((field) => compileComparison(field));
  const valueOf = ({ batch, row }: RowAt, part: number) => batch.columns[indices[part]].get(row);
  return (a, b) => comparisons.every((compare, i) => compare(valueOf(a, i), valueOf(b, i)) === 0);
}

async function flagRows(old: Cursor, fresh: Cursor, rows: SummaryRows, rules: PairRules) {
  const compare = compileKeyComparison(old.key.fields);
  const add = ({ batch, row }: RowAt, flag: string) => rows.add(batch, row, [flag]);
  for (let count = 1; !old.isDone || !fresh.isDone; count++) {
    const order = Number(old.isDone) - Number(fresh.isDone) || compare(old, fresh);
    if (order < 0) add(old, 'deleted');
    else if (order > 0) add(fresh, 'new');
    else if (rules.isIdentical(old, fresh)) add(rules.keepsOld ? old : fresh, 'identical');
    else add(fresh, 'changed');
    if (count % BATCH_ROWS === 0) await rows.flush();
    if (order <= 0 && old.advance()) await old.load();
    if (order >= 0 && fresh.advance()) await fresh.load();
  }
  await rows.flush();
}
