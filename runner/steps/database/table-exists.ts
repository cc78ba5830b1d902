import { exists } from '../../databases/catalog.js';
import { expanded, text } from '../../kettle/settings.js';
import { defineDatabaseStep } from './common/define.js';
import { answerEach, withAnswer } from './common/existence.js';
import { compileTextOf } from './common/text-of.js';

export default defineDatabaseStep({
  ids: ['TableExists'],
  summary: 'Adds whether the table that a field names can be queried.',
  settings: {
    schema: expanded('schemaname'),
    tableField: text('tablenamefield'),
    resultField: expanded('resultfieldname'),
  },
  errorHop: true,
  fields: withAnswer,
  run: (step, database) =>
    // Kettle spells this code with the letter O.
    answerEach(step, database, 'TableExistsO01', (input) => {
      const tableOf = compileTextOf(input, step.settings.tableField);
      return (batch, row) => exists(database, step.settings.schema, tableOf(batch, row));
    }),
});
