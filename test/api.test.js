import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { check, load, run, SamovarError } from 'samovar';
import { ktr } from './support/kettle-xml.js';
import { folderWith } from './support/run.js';

const JOB = 'examples/sales-report/sales_report.kjb';
const quiet = { logLevel: 'Nothing' };

test('load describes a file', async () => {
  const { kind, name, parameters, parts } = await load(JOB);
  assert.deepEqual([kind, name, parameters[0].name], ['job', 'sales_report', 'OUT']);
  assert.deepEqual(parts[0], { name: 'START', type: 'SPECIAL' });
});

test('check finds every example runnable', async () => {
  const { files, blockers } = await check(['examples']);
  assert.ok(files.length > 5);
  assert.deepEqual(blockers, []);
});

test('run gives the result, the metrics and the log', async () => {
  const OUT = folderWith();
  const messages = [];
  const result = await run(JOB, {
    parameters: { OUT },
    onLog: (line) => messages.push(line.message),
  });
  assert.equal(result.succeeded, true);
  assert.equal(result.transformations[0].metrics.find(({ step }) => step === 'Total').written, 3);
  assert.match(messages.join('\n'), /The report is in/);
  assert.equal(
    fs.readFileSync(path.join(OUT, 'sales_by_segment.csv'), 'utf8'),
    'segment,orders,revenue\nretail,2,50.20\nunknown,1,14.00\nwholesale,3,767.50\n',
  );
});

test('run throws what keeps a file from starting', async () => {
  await assert.rejects(run('missing.kjb', quiet), (error) => {
    return error instanceof SamovarError && error.code === 'CannotLoad';
  });
});

test('a signal stops a run', async () => {
  const endless = { name: 'Endless', type: 'RowGenerator', limit: '999999999999' };
  const file = path.join(folderWith({ 'main.ktr': ktr({ steps: [endless] }) }), 'main.ktr');
  const { succeeded } = await run(file, { ...quiet, signal: AbortSignal.timeout(100) });
  assert.equal(succeeded, false);
});
