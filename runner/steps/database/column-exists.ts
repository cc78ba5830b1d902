import { exists } from '../../databases/catalog.js';
import { expanded, flag, text } from '../../kettle/settings.js';
import { defineDatabaseStep } from './common/define.js';
import { answerEach, withAnswer } from './common/existence.js';
import { compileTextOf } from './common/text-of.js';

export default defineDatabaseStep({
  ids: ['ColumnExists'],
  summary: 'Adds whether the column that a field names can be queried.',
  settings: {
    schema: expanded('schemaname'),
    table: expanded('tablename'),
    tableIsInField: flag('istablenameInfield'),
    tableField: text('tablenamefield'),
    columnField: text('columnnamefield'),
    resultField: expanded('resultfieldname'),
  },
  errorHop: true,
  fields: withAnswer,
  run: (step, database) =>
    answerEach(step, database, 'ColumnExists001', (input) => {
      const { schema, table, tableIsInField, tableField, columnField } = step.settings;
      const tableOf = tableIsInField ? compileTextOf(input, tableField) : () => table;
      const columnOf = compileTextOf(input, columnField);
      return (batch, row) => exists(database, schema, tableOf(batch, row), columnOf(batch, row));
    }),
});
