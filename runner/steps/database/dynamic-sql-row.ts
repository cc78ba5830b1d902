import { failed } from '../../errors.js';
import { flag, text } from '../../kettle/settings.js';
import { defineDatabaseStep } from './common/define.js';
import { compileTextOf } from './common/text-of.js';
import { joinQueries, queryJoinSettings } from './common/query-join.js';

export default defineDatabaseStep({
  ids: ['DynamicSQLRow'],
  summary: 'Joins each row to the result of the query that one of its fields holds.',
  departures: [
    'A result that is used again keeps each of its rows; Kettle fails if it has several.',
  ],
  settings: {
    ...queryJoinSettings,
    template: text('sql'),
    sqlField: text('sql_fieldname'),
    expands: flag('replace_vars'),
    reusesResults: flag('query_only_on_change'),
  },
  errorHop: true,
  writes: true,
  async run(step, database) {
    if (!(await step.input.hasRows())) return;
    const { template, sqlField, expands, reusesResults } = step.settings;
    if (template === '') throw failed('it has no template SQL');
    const expand = (sql: string) => (expands ? step.variables.expand(sql) : sql);
    const sqlOf = compileTextOf(await step.input.layout(), sqlField);
    const sample = await database.inTurn(() => database.query(expand(template), [], 1));
    await joinQueries(step, database, {
      errorCode: 'DynamicSQLRow001',
      queryFor: (batch, row) => ({ sql: expand(sqlOf(batch, row)) }),
      template: sample.layout,
      reusesResults,
    });
  },
});
