import { setImmediate } from 'node:timers/promises';
import { compileNullKeyTest, keysOf, type Mapping } from '../../databases/conditions.js';
import type { Table } from '../../databases/table.js';
import { flag } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import { sameFields } from '../../transformation/declaration.js';
import type { Key } from '../../values/keys.js';
import { changesFitSet, compileChangeFinder, lookUpStored, type Change } from './common/changes.js';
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
import { writeRows, type Written } from './common/write-rows.js';

export default defineDatabaseStep({
  ids: ['InsertUpdate'],
  summary: 'Inserts rows whose key is new, and updates those that have changed.',
  limits: ['Keys compared by anything but equality are worked through one row at a time.'],
  departures: [COMMITS_AFTER_SETS],
  settings: {
    ...keyedTableSettings,
    values: valuesSetting,
    commit: commitSetting,
    neverUpdates: flag('update_bypassed'),
  },
  errorHop: true,
  writes: true,
  fields: sameFields,
  initialise: ({ settings, variables }) => commitSize(settings.commit, variables, 1),
  async run(step, database, size) {
    if (!(await step.input.hasRows())) return;
    const { schema, keys, values, neverUpdates } = step.settings;
    const input = await step.input.layout();
    const table = await openTable(step, database, schema, step.settings.table);
    const inserted = mappingsOf(values, input);
    const updated = inserted.filter((_, index) => values[index].updates && !neverUpdates);
    const conditions = conditionsOf(keys, input);
    await writeRows(step, database, {
      commitSize: size,
      errorCode: 'ISU001',
      fitsSet: (rows) => changesFitSet(table, rows, conditions, inserted),
      write: (rows) => upsert(table, rows, { conditions, updated }, inserted),
    });
  },
});

/** A row whose key has just been inserted waits for the next pass, which finds it stored. */
async function upsert(
  table: Table,
  all: Batch,
  change: Change,
  inserted: Mapping[],
): Promise<Written> {
  const written = { passed: all, input: all.length, output: 0, updated: 0 };
  for (let rows = all; rows.length > 0;) {
    const matches = await lookUpStored(table, rows, change);
    const missing = rows.filter((row) => !matches[row]);
    const [firsts, repeats] = splitRepeats(missing, change);
    const findChanged = await compileChangeFinder(table, rows, change);
    const inserting = firsts.length > 0 ? table.insert(firsts, inserted) : undefined;
    // This thread compares while the server inserts, and a failure waits for both.
    const comparing = setImmediate().then(() => findChanged(matches));
    await Promise.allSettled([inserting, comparing]);
    const [, changed] = await Promise.all([inserting, comparing]);
    await table.update(changed, change.updated, change.conditions);
    written.output += firsts.length;
    written.updated += changed.length;
    rows = repeats;
  }
  return written;
}

function splitRepeats(rows: Batch, { conditions }: Change): [firsts: Batch, repeats: Batch] {
  // A null is never found by `=`, so it is no repeat of another.
  const nullTests = conditions
    .filter(({ operator }) => operator === '=')
    .map((condition) => compileNullKeyTest(rows, condition));
  const seen = new Set<Key>();
  const isRepeat = keysOf(rows, conditions).map((key, row) => {
    if (seen.has(key)) return !nullTests.some((isNull) => isNull(row));
    seen.add(key);
    return false;
  });
  return [rows.filter((row) => !isRepeat[row]), rows.filter((row) => isRepeat[row])];
}
