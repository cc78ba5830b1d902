import { exists } from '../../databases/catalog.js';
import { expanded } from '../../kettle/settings.js';
import { defineDatabaseEntry } from './define.js';

export default defineDatabaseEntry({
  ids: ['TABLE_EXISTS'],
  summary: 'Is true if a table or view can be queried.',
  settings: { schema: expanded('schemaname'), table: expanded('tablename') },
  run: ({ settings }, database) => exists(database, settings.schema, settings.table),
});
