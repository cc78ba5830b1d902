import { allRows } from '../../databases/conditions.js';
import { flag, noEffect, text } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { ValueColumn } from '../../rows/column.js';
import { createField } from '../../values/types.js';
import { changesFitSet, lookUpStored, refuseMissingKey, updateChanged } from './common/changes.js';
import { defineDatabaseStep } from './common/define.js';
import {
  COMMITS_AFTER_SETS,
  commitSetting,
  commitSize,
  conditionsOf,
  keyedTableSettings,
  mappingsOf,
  valuesSetting,
} from './common/settings.js';
import { openTable } from './common/tables.js';
import { writeRows } from './common/write-rows.js';

export default defineDatabaseStep({
  ids: ['Update'],
  summary: 'Updates the rows of a table that match the keys of each row.',
  limits: ['Keys compared by anything but equality are worked through one row at a time.'],
  departures: [
    COMMITS_AFTER_SETS,
    'With batch updates too, a row sees what earlier rows have changed.',
  ],
  settings: {
    ...keyedTableSettings,
    values: valuesSetting,
    commit: commitSetting,
    skipsLookup: flag('skip_lookup'),
    ignoresMisses: flag('error_ignored'),
    foundField: text('ignore_flag_field'),
    tuning: noEffect('use_batch'),
  },
  errorHop: true,
  writes: true,
  fields: ({ settings: { foundField }, input, name: origin }) =>
    foundField ? input.append([createField(foundField, 'Boolean', { origin })]) : input,
  initialise: ({ settings, variables }) => commitSize(settings.commit, variables, 1),
  async run(step, database, size) {
    if (!(await step.input.hasRows())) return;
    const { schema, keys, values, skipsLookup, ignoresMisses, foundField } = step.settings;
    const [input, output] = [await step.input.layout(), await step.outputLayout()];
    const table = await openTable(step, database, schema, step.settings.table);
    const change = { conditions: conditionsOf(keys, input), updated: mappingsOf(values, input) };
    const flagged = (rows: Batch, found: boolean[]) =>
      foundField ? rows.extend(output, [new ValueColumn(found)]) : rows;

    await writeRows(step, database, {
      commitSize: size,
      errorCode: 'UPD001',
      fitsSet: (rows) => changesFitSet(table, rows, change.conditions, change.updated),
      async write(rows) {
        if (skipsLookup) {
          await table.update(rows, change.updated, change.conditions);
          const passed = flagged(rows, new Array<boolean>(rows.length).fill(true));
          return { passed, input: rows.length, updated: rows.length };
        }
        const matches = await lookUpStored(table, rows, change);
        const updated = await updateChanged(table, rows, matches, change);
        const found = matches.map(Boolean);
        const missing = ignoresMisses ? [] : allRows(rows).filter((row) => !found[row]);
        return {
          passed: flagged(rows, found).filter((row) => ignoresMisses || found[row]),
          refused: missing.map((row) => refuseMissingKey(table, rows, row, change.conditions)),
          input: rows.length,
          updated,
        };
      },
    });
  },
});
