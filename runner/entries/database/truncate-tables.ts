import { Table } from '../../databases/table.js';
import { rowsAsText } from '../../job/result-rows.js';
import { expanded, flag, group, list } from '../../kettle/settings.js';
import { defineDatabaseEntry } from './define.js';

export default defineDatabaseEntry({
  ids: ['TRUNCATE_TABLES'],
  summary: 'Empties tables in order, and stops at the first that it cannot.',
  departures: ['It is false if it cannot connect; Kettle is true then.'],
  settings: {
    fromRows: flag('arg_from_previous'),
    tables: list(
      'fields/field',
      group({ table: expanded('name'), schema: expanded('schemaname') }),
    ),
  },
  writes: true,
  async run({ settings, result, log }, database) {
    const tables = settings.fromRows
      ? rowsAsText(result.rows).map(([table, schema]) => ({ table, schema }))
      : settings.tables;
    let deleted = 0;
    for (const { table, schema } of tables) {
      if (!table) {
        log.warn('a table with no name is passed over');
        continue;
      }
      await new Table(database, schema ?? '', table).empty('TRUNCATE TABLE');
      result.counts = { ...result.counts, deleted: ++deleted };
    }
    return true;
  },
});
