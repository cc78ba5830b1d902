import { flag, group, list, text } from '../../kettle/settings.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { RowAt } from '../joins/sorted/cursor.js';
import { compileRejection, duplicatesSetting } from './duplicates.js';
import { KeyFields } from './keys/key-fields.js';
import { readGroups, UNGROUPED_INPUT_LIMIT } from './keys/read-groups.js';
import { counterField } from './counter-field.js';
import { SummaryRows } from './summary-rows.js';

export default defineStep({
  ids: ['Unique'],
  summary: 'Keeps the first of each run of rows that have the same key.',
  limits: [UNGROUPED_INPUT_LIMIT],
  settings: {
    keys: list(
      'fields/field',
      group({ name: text('name'), ignoreCase: flag('case_insensitive', true) }),
    ),
    counts: flag('count_rows'),
    countField: text('count_field'),
    duplicates: duplicatesSetting,
  },
  errorHop: true,
  needsAllRows: true,
  needsSortedInput: () => true,
  fields({ settings: { keys, counts, countField }, input, name }) {
    return keys.reduce(markCase, input).append(counts ? [counterField(countField, name)] : []);
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { keys, counts } = step.settings;
    const input = keys.reduce(markCase, await step.input.layout());
    const names = keys.map(({ name }) => name);
    const rows = new SummaryRows(step, await step.outputLayout(), [...input.fields.keys()]);
    const reject = compileRejection(step, names, 'UNR001');
    let first: RowAt;
    let count = 0;
    await readGroups(step, KeyFields.namedOrAll(input, names), {
      add(batch, start, end) {
        if (count === 0) first = { batch, row: start };
        for (let row = start; row < end; row++) if (count++ > 0) reject?.(batch, row);
      },
      close() {
        rows.add(first.batch, first.row, counts ? [count] : []);
        count = 0;
      },
      flush: () => rows.flush(),
    });
  },
});

function markCase(layout: Layout, { name, ignoreCase }: { name: string; ignoreCase: boolean }) {
  const index = layout.indexOf(name);
  return index < 0 ? layout : layout.replace(index, { ...layout.fields[index], ignoreCase });
}
