import type { Database } from '../../databases/database.js';
import { parametersOf } from '../../databases/table.js';
import { failed } from '../../errors.js';
import { flag, list, text, type Settings } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { compileConversion } from '../../values/conversion.js';
import {
  countFieldsSetting,
  runStepScript,
  withCountFields,
  withCounts,
} from './common/counted-scripts.js';
import { defineDatabaseStep } from './common/define.js';
import { sqlSetting } from './common/settings.js';
import { writeEachRow } from './common/write-rows.js';

const settings = {
  sql: sqlSetting('replace_variables'),
  forEachRow: flag('execute_each_row'),
  whole: flag('single_statement'),
  quotesStrings: flag('quoteString'),
  binds: flag('set_params'),
  countFields: countFieldsSetting,
  arguments: list('arguments/argument', text('name')),
};

export default defineDatabaseStep({
  ids: ['ExecSQL'],
  summary: 'Runs a script once while the transformation initialises, or once for each row.',
  departures: ['"Quote strings" escapes backslashes too, so a value cannot end its own quotes.'],
  settings,
  errorHop: true,
  writes: true,
  fields: ({ settings, input, name }) =>
    withCountFields(settings.forEachRow ? input : Layout.EMPTY, settings.countFields, name),
  initialise(step, database) {
    const { sql, whole, forEachRow } = step.settings;
    if (forEachRow) return undefined;
    return database.inTurn(() => runStepScript(step, database, sql, { whole }));
  },
  async run(step, database, countsOfOnce) {
    const { countFields, whole } = step.settings;
    if (countsOfOnce) {
      const layout = withCountFields(Layout.EMPTY, countFields, step.name);
      const blank = new Batch(Layout.EMPTY, [], 1);
      return step.output.send(withCounts(blank, layout, countFields, countsOfOnce));
    }
    if (!(await step.input.hasRows())) return;
    const output = await step.outputLayout();
    const prepare = compileScript(step.settings, await step.input.layout(), database);
    await writeEachRow(step, database, { commitSize: 0, errorCode: 'ExecSQL001' }, async (row) => {
      const { sql, parameters } = prepare(row, 0);
      const counts = await runStepScript(step, database, sql, { whole, parameters });
      return withCounts(row, output, countFields, counts);
    });
  },
});

/** Unless values are bound, Kettle puts each one's text in place of a `?`, even inside quotes. */
function compileScript(own: Settings<typeof settings>, input: Layout, { dialect }: Database) {
  const fields = own.arguments.map((name) => ({ field: input.require(name) }));
  const pieces = own.sql.split('?');
  if (!own.binds && pieces.length - 1 > fields.length) {
    throw failed(`the SQL has ${pieces.length - 1} question marks for ${fields.length} fields`);
  }
  const writers = fields.map(({ field }) => {
    const toText = compileConversion(input.fields[field], 'String');
    const isQuoted = own.quotesStrings && input.fields[field].type === 'String';
    return (batch: Batch, row: number) => {
      const value = toText(batch.columns[field].get(row)) ?? '';
      return isQuoted ? dialect.quoteString(value) : value;
    };
  });
  return (batch: Batch, row: number) =>
    own.binds
      ? { sql: own.sql, parameters: parametersOf(batch, row, fields) }
      : { sql: pieces.reduce((sql, piece, mark) => sql + writers[mark - 1](batch, row) + piece) };
}
