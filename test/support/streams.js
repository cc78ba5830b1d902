import assert from 'node:assert/strict';
import { grid } from './kettle-xml.js';
import { runKtr } from './run.js';

/** Kettle's `<field><name>` list. */
export const named = (...names) => ({ field: names.map((name) => ({ name })) });

/** Feeds a step called Step from DataGrids, given as `{name: [fields, rows]}`. */
export function runStreams(step, streams, settings) {
  const grids = Object.entries(streams).map(([name, [fields, rows]]) => grid(name, fields, rows));
  const hops = grids.map(({ name }) => [name, 'Step']);
  return runKtr({ steps: [...grids, { name: 'Step', ...step }], hops }, settings);
}

/** The rows that the step writes, each as its cells with spaces between. It must succeed. */
export async function linesOf(step, streams, settings) {
  const outcome = await runStreams(step, streams, settings);
  assert.equal(outcome.failure, undefined);
  return outcome.rows('Step').map((row) => row.map(String).join(' '));
}

/** A CsvInput of `name.csv`, whose fields are given as `'name:Type'`. */
export function csvInput(name, fields, tags = {}) {
  const field = fields.map((one) => ({ name: one.split(':')[0], type: one.split(':')[1] }));
  const filename = `\${Internal.Entry.Current.Directory}/${name}.csv`;
  const format = { separator: ',', header: false, lazy_conversion: false };
  return { name, type: 'CsvInput', filename, ...format, fields: { field }, ...tags };
}

export const csvOf = (rows) => rows.map((row) => `${row.join(',')}\n`).join('');
