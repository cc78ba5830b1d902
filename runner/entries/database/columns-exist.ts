import { exists } from '../../databases/catalog.js';
import { failed } from '../../errors.js';
import { expanded, list } from '../../kettle/settings.js';
import { defineDatabaseEntry } from './define.js';

export default defineDatabaseEntry({
  ids: ['COLUMNS_EXIST'],
  summary: 'Is true if a table has all the listed columns.',
  settings: {
    schema: expanded('schemaname'),
    table: expanded('tablename'),
    columns: list('fields/field', expanded('name')),
  },
  async run({ settings: { schema, table, columns }, result }, database) {
    if (!(await exists(database, schema, table))) throw failed(`there is no table "${table}"`);
    const missing = [];
    for (const column of columns) {
      if (!(await exists(database, schema, table, column))) missing.push(column);
    }
    result.entryNumber = missing.length;
    result.counts = { ...result.counts, written: columns.length - missing.length };
    if (missing.length > 0) throw failed(`the table "${table}" lacks ${missing.join(', ')}`);
    return true;
  },
});
