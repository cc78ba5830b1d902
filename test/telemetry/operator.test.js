import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { readingsOfJob } from '../../dist/operator/telemetry/gauges.js';
import { lineages, startCollector } from '../support/collector.js';

const metadata = { namespace: 'etl', name: 'orders' };
const startedAt = '2024-06-01T02:00:00.000Z';
const finishedAt = '2024-06-01T02:05:00.000Z';

/** A process that knows nothing but one write of status, as after a restart. */
function reportInNewOperator(env, status, attempt) {
  const script = `
    const { reportChange } = await import('./dist/operator/telemetry/runs.js');
    const { withTelemetry } = await import('./dist/runner/telemetry/telemetry.js');
    const [job, attempt] = JSON.parse(process.argv[1]);
    await withTelemetry(async () => reportChange(job, {}, [attempt]));`;
  const args = [
    '--input-type=module',
    '-e',
    script,
    JSON.stringify([{ metadata, status }, attempt]),
  ];
  return promisify(execFile)(process.execPath, args, { env: { ...process.env, ...env } });
}

test('a run stays one trace across operators, and across a retry by hand', async (t) => {
  const { env, spans, stop } = await startCollector();
  t.after(stop);
  const run = { id: 'abc1r' };
  const entry = { name: 'Load', type: 'TRANS' };
  const failed = { run, startedAt, finishedAt, failure: { reason: 'PodLost' } };
  const retried = { run: { ...run, reopenedAt: finishedAt }, startedAt, finishedAt };
  await Promise.all([
    reportInNewOperator(env, { run, startedAt }, { id: '1a', startedAt }),
    reportInNewOperator(env, failed, { id: '2a', startedAt, entry, reason: 'PodLost' }),
    reportInNewOperator(env, retried, { id: '3a', startedAt, entry }),
  ]);
  assert.deepEqual(lineages(spans), [
    'run orders!',
    'run orders! > entry Load!',
    'run orders! > prepare',
    'run orders! > retry orders',
    'run orders! > retry orders > entry Load',
  ]);
  assert.equal(new Set(spans.map(({ traceId }) => traceId)).size, 1);
});

test('a run that the policy Replace has stopped is no failure to be alerted of', () => {
  const stoppedBy = (stop) => {
    const status = { finishedAt, failure: { reason: 'Stopped' }, handled: { stop } };
    return readingsOfJob({ metadata, spec: {}, status }).map(({ gauge }) => gauge);
  };
  assert.deepEqual(stoppedBy('a person'), ['samovar.run.since_failure_seconds']);
  assert.deepEqual(stoppedBy('replaced-by-orders-2'), []);
});
