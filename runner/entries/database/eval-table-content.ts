import { expandedInteger } from '../../kettle/settings.js';
import { defineDatabaseEntry } from './define.js';
import { prepareCount, rowCountSettings } from './row-count.js';

const FALSE_IS_AN_ERROR = 'KETTLE_COMPATIBILITY_SET_ERROR_ON_SPECIFIC_JOB_ENTRIES';

export default defineDatabaseEntry({
  ids: ['EVAL_TABLE_CONTENT'],
  summary: 'Compares the number of rows of a table or a query, whose rows it can pass on.',
  settings: { ...rowCountSettings, wanted: expandedInteger('limit', 0) },
  async run(entry, database) {
    const { result, settings, variables } = entry;
    const { count, passes, rows } = await prepareCount(entry, settings.wanted)(database);
    result.rows = [...result.rows, ...rows];
    result.counts = { ...result.counts, read: count };
    if (!passes && variables.get(FALSE_IS_AN_ERROR)?.toUpperCase() === 'Y') result.errors = 1;
    return passes;
  },
});
