import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { after, before, describe, test } from 'node:test';
import { parseAllDocuments } from 'yaml';
import { lineages, startCollector } from '../support/collector.js';
import { ktr } from '../support/kettle-xml.js';
import { eventually, requireProgram } from '../support/processes.js';
import { folderWith } from '../support/run.js';
import { OPERATOR_NAMESPACE, variablesOf } from './support/chart.js';
import { call, delay, generator, inlineJob, kjb, log } from './support/jobs.js';
import { helm, HOST_ADDRESS, portForward } from './support/kubectl.js';
import {
  applySchedule,
  patchSchedule,
  PATIENCE_SECONDS,
  scheduleWhen,
} from './support/schedules.js';
import { Space } from './support/space.js';
import { routeTelemetryTo } from './support/telemetry.js';

const PASSWORD = 'tea-and-biscuits';
const DAY_MS = 86_400_000;
let space;
let collector;
let unroute;

before(async () => {
  space = await Space.create('telemetry');
  collector = await startCollector(HOST_ADDRESS);
  unroute = await routeTelemetryTo(collector.port);
  await when('the operator to export', () => collector.requests.length > 0);
});

after(async () => {
  await unroute?.();
  collector?.stop();
  await space?.remove();
});

const when = (what, attempt) => eventually(what, attempt, PATIENCE_SECONDS);

/** The series of this namespace, and those of the operator itself. */
async function scrape() {
  const { port, stop } = await portForward(OPERATOR_NAMESPACE, 'deployment/samovar-operator', 8080);
  try {
    const page = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
    const isOwn = (line) => line.includes(`"${space.name}"`) || line.startsWith('samovar_operator');
    return { page, lines: page.split('\n').filter(isOwn) };
  } finally {
    stop();
  }
}

function promtool(args, options) {
  const { status, stdout, stderr } = spawnSync(requireProgram('promtool'), args, options);
  assert.equal(status, 0, `${stdout}${stderr}`);
}

async function renderChart(settings) {
  const text = await helm(['template', 'samovar', 'charts/samovar', '--set', settings]);
  return parseAllDocuments(text).map((document) => document.toJS());
}

describe('telemetry on a cluster', { concurrency: true }, () => {
  test('a run is one trace from the operator to the steps in their pods', async () => {
    await space.secret('vault', { PASSWORD });
    const steps = [generator('Make', 500), delay('Slow', 2)];
    const job = kjb([
      call('Load', 'load.ktr'),
      { name: 'Give up', type: 'ABORT', message: 'no ${PASSWORD}' },
    ]);
    const spec = {
      placement: { steps: 'PodPerStep' },
      variablesFrom: [{ secretRef: { name: 'vault' } }],
      podTemplate: { env: variablesOf(collector.env) },
    };
    const files = { 'load.ktr': ktr({ info: { name: 'load', size_rowset: 10 }, steps }) };
    const status = await space.run('traced', inlineJob(job, spec, files));
    assert.match(status.message, /no \[redacted\]/);

    const spans = await when('the whole trace', () => {
      const root = collector.spans.find(
        (span) => span.attributes['samovar.run.id'] === status.run.id,
      );
      const found = collector.spans.filter(({ traceId }) => traceId === root?.traceId);
      return found.length >= 7 && found;
    });
    assert.deepEqual(lineages(spans), [
      'run traced!',
      'run traced! > entry Give up!',
      'run traced! > entry Load',
      'run traced! > entry Load > transformation load',
      'run traced! > entry Load > transformation load > step Make',
      'run traced! > entry Load > transformation load > step Slow',
      'run traced! > prepare',
    ]);
    const [{ pod, steps: counted }] = status.entries;
    for (const step of counted) {
      const span = spans.find(({ name }) => name === `step ${step.name}`);
      assert.equal(span.from['host.name'], step.pod ?? pod);
    }
    assert.ok(spans.every(({ from }) => from['service.name'] === 'samovar-test'));

    const own = { namespace: space.name, workload: 'traced' };
    await when(
      'the outcome',
      () => collector.valueOf('samovar.runs', { ...own, outcome: 'Failed' }) === 1,
    );
    assert.equal(collector.valueOf('samovar.entry.rows', { ...own, kind: 'read' }), 500);
    assert.ok(collector.valueOf('samovar.entry.blocked_seconds', own) > 0);
    await when(
      "the pod's own metrics",
      () => collector.valueOf('samovar.step.blocked_seconds', { step: 'Make' }) > 0,
    );
    assert.ok(collector.requests.every(({ text }) => !text.includes(PASSWORD)));
  });

  test("the chart's alerts fire on what the operator serves to Prometheus", async () => {
    const idle = (name, spec) => {
      const metadata = { name, annotations: { 'samovar.dev/hold': 'for the test' } };
      return space.apply('samovar.dev/v1alpha1', 'EtlJob', name, {
        metadata,
        spec: inlineJob(kjb([log('Log')]), spec),
      });
    };
    const notify = { webhook: { url: collector.url }, events: ['Succeeded'], overdueSeconds: 1 };
    await Promise.all([idle('late', { notify }), idle('patient'), idle('stopped')]);
    await space.request('stopped', 'stop');
    const hour = (new Date().getUTCHours() + 12) % 24;
    const template = { spec: inlineJob(kjb([log('Log')])) };
    await applySchedule(space, 'nightly', { schedule: `0 ${hour} * * *`, template });
    await scheduleWhen(space, 'nightly', (status) => status.timetable);
    const since = new Date(Date.now() - DAY_MS).toISOString();
    const outage = { status: { timetable: { since, accountedUntil: since } } };
    await patchSchedule(space, 'nightly', outage, '--subresource=status');

    const expected = [
      /age_seconds.*"late".* ([2-9]|\d\d+)(\.|$)/,
      /since_failure.*"stopped"/,
      /since_miss/,
      /since_success/,
    ];
    const { page, lines } = await when('the series', async () => {
      const found = await scrape();
      return expected.every((pattern) => found.lines.some((line) => pattern.test(line))) && found;
    });
    promtool(['check', 'metrics'], { input: page });

    const objects = await renderChart(
      'metrics.enabled=true,metrics.alerts.enabled=true,metrics.alerts.overdueSeconds=86400',
    );
    const series = lines
      .filter((line) => !line.includes('"traced"'))
      .map((line) => /^(.*) (\S+)$/.exec(line))
      .map(([, name, value]) => ({ series: name, values: `${Math.ceil(value)}+0x10` }));
    const firing = (alert, labels) => ({
      labels: `ALERTS{alertname="${alert}",alertstate="firing",severity="warning",namespace="${space.name}",${labels}}`,
      value: 1,
    });
    const alerts = [
      firing('SamovarRunFailed', 'etljob="stopped",reason="Stopped"'),
      firing('SamovarRunMissed', 'schedule="nightly"'),
      firing('SamovarRunOverdue', 'etljob="late"'),
    ];
    const down = 'ALERTS{alertname="SamovarOperatorDown",alertstate="firing",severity="critical"}';
    const checks = [
      { expr: 'ALERTS', eval_time: '10m', exp_samples: alerts },
      { expr: 'ALERTS', eval_time: '30m', exp_samples: [{ labels: down, value: 1 }] },
    ];
    const cases = [{ interval: '1m', input_series: series, promql_expr_test: checks }];
    const cwd = folderWith({
      'rules.json': JSON.stringify(objects.find(({ kind }) => kind === 'PrometheusRule').spec),
      'test.json': JSON.stringify({ rule_files: ['rules.json'], tests: cases }),
    });
    promtool(['test', 'rules', 'test.json'], { cwd });

    await space.kubectl(['delete', 'etljob', 'late']);
    const isForgotten = async () =>
      !(await scrape()).lines.some((line) => line.includes('etljob="late"'));
    await when('the series of a deleted run to go', isForgotten);
    await when('gauges over OTLP', () => collector.valueOf('samovar.operator.leading', {}) === 1);
  });

  test('the NetworkPolicy opens the port that the PodMonitor scrapes, and only for metrics', async () => {
    const policyIn = (objects) =>
      objects.find(
        ({ kind, metadata }) => kind === 'NetworkPolicy' && metadata.name.endsWith('operator'),
      ).spec;
    assert.equal(policyIn(await renderChart('metrics.enabled=false')).ingress, undefined);
    const objects = await renderChart(
      'metrics.enabled=true,metrics.podMonitor.enabled=true,metrics.podMonitor.labels.release=main',
    );
    const monitor = objects.find(({ kind }) => kind === 'PodMonitor');
    const [{ ports }] = objects.find(({ kind }) => kind === 'Deployment').spec.template.spec
      .containers;
    const { containerPort } = ports.find(
      ({ name }) => name === monitor.spec.podMetricsEndpoints[0].port,
    );
    assert.deepEqual(policyIn(objects).ingress[0].ports, [{ port: containerPort }]);
    assert.equal(monitor.metadata.labels.release, 'main');
  });
});
