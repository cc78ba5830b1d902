import { sameFields } from '../../transformation/declaration.js';
import { defineDatabaseStep } from './common/define.js';
import { DeleteGuard } from './common/delete-guard.js';
import { commitSetting, commitSize, conditionsOf, keyedTableSettings } from './common/settings.js';
import { openTable } from './common/tables.js';
import { writeRows } from './common/write-rows.js';

export default defineDatabaseStep({
  ids: ['Delete'],
  summary: 'Deletes the rows of a table that match the keys of each row.',
  settings: { ...keyedTableSettings, commit: commitSetting },
  errorHop: true,
  writes: true,
  deletesRows: true,
  fields: sameFields,
  initialise: (step) => ({
    size: commitSize(step.settings.commit, step.variables, 1),
    guard: DeleteGuard.of(step),
  }),
  async run(step, database, { size, guard }) {
    if (!(await step.input.hasRows())) return;
    const conditions = conditionsOf(step.settings.keys, await step.input.layout());
    const table = await openTable(step, database, step.settings.schema, step.settings.table);
    await database.inTurn(async () => guard?.watch(table));
    await writeRows(step, database, {
      commitSize: guard ? Infinity : size,
      errorCode: 'DEL001',
      fitsSet: async () => (await table.takesKeyedSets()) || 'never',
      async write(rows) {
        const deleted = await table.delete(rows, conditions);
        return { passed: rows, updated: rows.length, check: () => guard?.count(table, deleted) };
      },
    });
  },
});
