import type { Database } from '../../databases/database.js';
import type { Parameter } from '../../databases/dialect.js';
import { streamRows } from '../../databases/stream-rows.js';
import { failed } from '../../errors.js';
import { expandedInteger, flag, noEffect, text } from '../../kettle/settings.js';
import { sameName } from '../../kettle/transformation.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import type { Input, Step } from '../../transformation/step.js';
import { defineDatabaseStep } from './common/define.js';
import { sqlSetting } from './common/settings.js';
import { fieldsOfUnrunQuery } from './common/unrun-query.js';

export default defineDatabaseStep({
  ids: ['TableInput'],
  summary: 'Streams the rows of a query, whose parameters may come from another step.',
  settings: {
    sql: sqlSetting('variables_active'),
    limit: expandedInteger('limit', 0),
    parameterStep: text('lookup'),
    forEachRow: flag('execute_each_row'),
    tuning: noEffect('lazy_conversion_active', 'cached_row_meta_active', 'row-meta'),
  },
  infoInputs: ({ parameterStep }) => [parameterStep],
  initialise({ settings }) {
    if (settings.sql.trim() === '') throw failed('it has no SQL');
  },
  async run(step, database) {
    const { sql, parameterStep, forEachRow } = step.settings;
    const query = compileQuery(step, database);
    const exists = step.run.transformation.steps.some(({ name }) => sameName(name, parameterStep));
    if (!exists) return forEachRow ? undefined : query([]);

    const input = step.inputFrom(parameterStep);
    if (forEachRow && !(await input.hasRows())) {
      const { fields } = await input.layout();
      return step.output.send(Batch.empty(await fieldsOfUnrunQuery(step, database, sql, fields)));
    }
    const all: Parameter[] = [];
    for await (const row of parameterRows(input)) {
      if (!forEachRow) all.push(...row);
      else if (row.length > 0) await query(row);
    }
    if (forEachRow) return;
    if (all.length === 0)
      throw failed(`it needs parameters from "${parameterStep}", and none came`);
    await query(all);
  },
});

async function* parameterRows(input: Input): AsyncGenerator<Parameter[]> {
  for await (const batch of input) {
    for (const row of batch.rows()) {
      yield batch.layout.fields.map((field, index) => ({ field, value: row[index] }));
    }
  }
}

function compileQuery(step: Step<{ sql: string; limit: number }>, database: Database) {
  const { sql, limit } = step.settings;
  let layout: Layout | undefined;
  return (parameters: Parameter[]) =>
    streamRows(database, { sql, parameters, limit: Math.max(limit, 0) }, (batch) => {
      layout ??= new Layout(batch.layout.fields.map((field) => ({ ...field, origin: step.name })));
      step.metrics.input += batch.length;
      return step.output.send(new Batch(layout, batch.columns, batch.length));
    });
}
