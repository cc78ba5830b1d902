import { readScript } from '../../databases/scripts.js';
import { flag, integer, text } from '../../kettle/settings.js';
import {
  countFieldsSetting,
  runStepScript,
  withCountFields,
  withCounts,
} from './common/counted-scripts.js';
import { defineDatabaseStep } from './common/define.js';
import { compileTextOf } from './common/text-of.js';
import { writeEachRow } from './common/write-rows.js';

export default defineDatabaseStep({
  ids: ['ExecSQLRow'],
  summary: 'Runs the script, or the script file, that a field of each row holds.',
  settings: {
    sqlField: text('sql_field'),
    isFileName: flag('sqlFromfile'),
    whole: flag('sendOneStatement', true),
    commitSize: integer('commit', 0),
    countFields: countFieldsSetting,
  },
  errorHop: true,
  writes: true,
  fields: ({ settings, input, name }) => withCountFields(input, settings.countFields, name),
  async run(step, database) {
    if (!(await step.input.hasRows())) return;
    const { sqlField, isFileName, whole, commitSize, countFields } = step.settings;
    const textOf = compileTextOf(await step.input.layout(), sqlField);
    const output = await step.outputLayout();
    await writeEachRow(step, database, { commitSize, errorCode: 'ExecSQLRow001' }, async (row) => {
      const script = isFileName
        ? await readScript(textOf(row, 0), step.run.options)
        : textOf(row, 0);
      const counts = await runStepScript(step, database, script, { whole });
      return withCounts(row, output, countFields, counts);
    });
  },
});
