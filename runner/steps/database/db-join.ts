import { parametersOf } from '../../databases/table.js';
import { group, list, noEffect, text } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { defineDatabaseStep } from './common/define.js';
import { joinQueries, queryJoinSettings } from './common/query-join.js';
import { sqlSetting } from './common/settings.js';
import { fieldsOfUnrunQuery } from './common/unrun-query.js';

export default defineDatabaseStep({
  ids: ['DBJoin'],
  summary: 'Joins each row to the result of a query whose parameters are its fields.',
  limits: ['The query runs once for each row, as in Kettle, since it may have side effects.'],
  settings: {
    ...queryJoinSettings,
    sql: sqlSetting('replace_vars'),
    parameters: list('parameter/field', group({ name: text('name'), type: noEffect('type') })),
  },
  errorHop: true,
  async run(step, database) {
    const { sql, parameters } = step.settings;
    const input = await step.input.layout();
    if (!(await step.input.hasRows())) {
      const named = parameters.flatMap(({ name }) => input.fields[input.indexOf(name)] ?? []);
      const added = await fieldsOfUnrunQuery(step, database, sql, named);
      return step.output.send(Batch.empty(input.append(added.fields)));
    }
    const fields = parameters.map(({ name }) => ({ field: input.require(name) }));
    await joinQueries(step, database, {
      errorCode: 'DBJOIN001',
      queryFor: (batch, row) => ({ sql, parameters: parametersOf(batch, row, fields) }),
    });
  },
});
