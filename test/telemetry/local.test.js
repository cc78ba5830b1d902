import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { describe, test } from 'node:test';
import { promisify } from 'node:util';
import { lineages, startCollector } from '../support/collector.js';
import { kjb, ktr } from '../support/kettle-xml.js';
import { folderWith, samovar } from '../support/run.js';
import { startNats } from '../support/servers.js';

const PASSWORD = 'tea-and-biscuits';
const FORBID = { NODE_OPTIONS: `--import=${import.meta.resolve('./forbid-opentelemetry.js')}` };
const parameters = { parameter: { name: 'PASSWORD' } };

const steps = [
  {
    name: 'Make',
    type: 'RowGenerator',
    limit: 300,
    fields: { field: { name: 'a', type: 'String' } },
  },
  { name: 'Pass', type: 'Dummy' },
];
const load = { name: 'Load', type: 'TRANS', filename: 'load.ktr' };
const cwd = folderWith({
  'load.ktr': ktr({ info: { name: 'load' }, steps }),
  'main.kjb': kjb([load]),
  'failing.kjb': kjb([{ name: 'Give up', type: 'ABORT', message: 'no ${PASSWORD}' }], undefined, {
    parameters,
  }),
});

const run = (env, ...args) => samovar(args, { cwd, env: { ...process.env, ...env } });

async function collectorFor(t) {
  const collector = await startCollector();
  t.after(collector.stop);
  return collector;
}

const PLACEMENTS = {
  'one thread': { writers: 1, flags: () => [] },
  threads: { writers: 3, flags: () => ['--placement=per-step'] },
  processes: {
    writers: 3,
    async flags(t) {
      const nats = await startNats();
      t.after(nats.stop);
      return ['--placement=per-step', `--nats=${nats.url}`];
    },
  },
};

describe('telemetry on this machine', { concurrency: 2 }, () => {
  for (const [name, { writers, flags }] of Object.entries(PLACEMENTS)) {
    test(`a run in ${name} is one trace, with metrics for each step`, async (t) => {
      const { env, spans, valueOf } = await collectorFor(t);
      const { code, output } = await run(env, 'run', 'main.kjb', ...(await flags(t)));
      assert.equal(code, 0, output);
      assert.deepEqual(lineages(spans), [
        'run main.kjb',
        'run main.kjb > entry Load',
        'run main.kjb > entry Load > transformation load',
        'run main.kjb > entry Load > transformation load > step Make',
        'run main.kjb > entry Load > transformation load > step Pass',
      ]);
      assert.equal(new Set(spans.map((span) => span.traceId)).size, 1);
      assert.equal(new Set(spans.map((span) => span.from['service.instance.id'])).size, writers);
      assert.equal(
        spans.find((span) => span.name === 'step Pass').attributes['samovar.rows.read'],
        300,
      );
      assert.equal(valueOf('samovar.step.rows', { step: 'Make', kind: 'written' }), 300);
      assert.equal(valueOf('samovar.step.rowset_fill_ratio', { step: 'Make' }), 0);
      assert.ok(valueOf('samovar.step.blocked_seconds', { step: 'Make' }) >= 0);
      assert.equal(valueOf('samovar.runs', { workload: 'main.kjb', outcome: 'Succeeded' }), 1);
    });
  }

  test("Kitchen joins its caller's trace, and a failure gives no value away", async (t) => {
    const { env, spans, requests, valueOf } = await collectorFor(t);
    const traceId = 'ab'.repeat(16);
    const TRACEPARENT = `00-${traceId}-${'cd'.repeat(8)}-01`;
    const flags = ['-file=failing.kjb', `-param:PASSWORD=${PASSWORD}`];
    const { code, output } = await run({ ...env, TRACEPARENT }, 'kitchen', ...flags);
    assert.equal(code, 1);
    assert.ok(output.includes(PASSWORD));
    assert.deepEqual(lineages(spans), [
      '? > run failing.kjb!',
      '? > run failing.kjb! > entry Give up!',
    ]);
    assert.equal(spans[0].traceId, traceId);
    assert.equal(valueOf('samovar.runs', { outcome: 'Failed' }), 1);
    assert.ok(requests.every(({ text }) => !text.includes(PASSWORD)));
  });

  test('an endpoint for traces alone gets them as protobuf, with the headers', async (t) => {
    const { url, requests } = await collectorFor(t);
    const env = {
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/spans`,
      OTEL_EXPORTER_OTLP_HEADERS: 'tenant=etl',
      OTEL_SERVICE_NAME: 'nightly-loads',
    };
    assert.equal((await run(env, 'run', 'load.ktr')).stderr, '');
    const { path, headers, text } = requests.at(-1);
    assert.deepEqual(
      [path, headers['content-type'], headers.tenant],
      ['/spans', 'application/x-protobuf', 'etl'],
    );
    assert.match(text, /nightly-loads[^]*run load\.ktr/);
  });

  test('a collector that is down costs a warning, and not the run', async (t) => {
    const { env, stop } = await collectorFor(t);
    stop();
    const { code, stderr } = await run(
      { ...env, OTEL_EXPORTER_OTLP_TIMEOUT: '100' },
      'run',
      'load.ktr',
    );
    assert.equal(code, 0);
    assert.match(stderr, /some telemetry was not sent: .*ECONNREFUSED/);
  });

  test('while it is off, no module of OpenTelemetry loads', async (t) => {
    const { env } = await collectorFor(t);
    const off = await run(FORBID, 'run', 'main.kjb', '--placement=per-step');
    assert.equal(off.code, 0, off.output);
    const disabled = await run({ ...FORBID, ...env, OTEL_SDK_DISABLED: 'true' }, 'run', 'load.ktr');
    assert.equal(disabled.code, 0, disabled.output);
    assert.match(
      (await run({ ...FORBID, ...env }, 'run', 'load.ktr')).stderr,
      /it has loaded @opentel/,
    );

    const operator = `
      await import('./dist/operator/start.js');
      await import('./dist/runner/pod/serve.js');
      const { Monitor } = await import('./dist/operator/telemetry/monitor.js');
      await new Monitor(false).around(async () => console.log('it works'));`;
    const options = { env: { ...process.env, ...FORBID } };
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--input-type=module', '-e', operator],
      options,
    );
    assert.equal(stdout, 'it works\n');
  });
});
