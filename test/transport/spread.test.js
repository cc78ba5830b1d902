import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { connectToNats } from '../../dist/runner/transport/nats/connect.js';
import { grid, ktr } from '../support/kettle-xml.js';
import { eventually, freePorts } from '../support/processes.js';
import { folderWith, MAIN, runKtr } from '../support/run.js';
import { startNats } from '../support/servers.js';

const options = { placement: 'per-step' };
const LOG = {
  name: 'Log',
  type: 'WriteToLog',
  loglevel: 'log_level_basic',
  logmessage: 'a row came',
};
const ENDLESS = { name: 'Endless', type: 'RowGenerator', never_ending: true, interval_in_ms: 50 };

let server;
let natsUrl;
before(async () => {
  server = await startNats({ config: 'authorization { user: etl, password: "p@ss" }' });
  natsUrl = `nats://etl:p%40ss@${server.host}:${server.port}`;
});
after(() => server.stop());

async function streamNames() {
  const connection = await connectToNats({ url: natsUrl });
  const { streams } = await connection.jetstreamManager();
  return streams
    .names()
    .next()
    .finally(() => connection.close());
}

for (const carrier of ['threads', 'processes']) {
  const run = (steps, settings) =>
    runKtr(
      { steps },
      { options, natsUrl: carrier === 'processes' ? natsUrl : undefined, ...settings },
    );

  test(`rows and logs come back from ${carrier}`, async () => {
    const rows = [
      ['1', '1.50', 'é'],
      ['9223372036854775807', null, '上海'],
    ];
    const outcome = await run([grid('Rows', ['id:Integer', 'sum:BigNumber', 'city'], rows), LOG]);
    assert.equal(outcome.failure, undefined);
    assert.equal(outcome.rows('Log').length, 2);
    assert.deepEqual(outcome.rows('Log'), outcome.rows('Rows'));
    assert.match(outcome.log, /a row came/);
    assert.deepEqual(await streamNames(), []);
  });

  test(`a step's error stops all ${carrier}, and is logged once`, async () => {
    const outcome = await run([ENDLESS, { name: 'Stop', type: 'Abort', message: 'no more' }]);
    assert.deepEqual([outcome.failure.step, outcome.failure.cause], ['Stop', 'no more']);
    assert.equal(outcome.log.match(/no more/g).length, 1);
  });

  test(`progress comes from ${carrier}, and a signal stops them`, async () => {
    const controller = new AbortController();
    const onProgress = (metrics) =>
      metrics.some((step) => step.read > 0) && controller.abort(new Error('enough'));
    const outcome = await run([ENDLESS, LOG], { onProgress, signal: controller.signal });
    assert.equal(outcome.failure.cause, 'enough');
    assert.ok(outcome.metrics('Log').read > 0);
  });
}

test('a server that cannot be reached is named, without its password', async () => {
  const [port] = await freePorts(1);
  const outcome = await runKtr(
    { steps: [ENDLESS, LOG] },
    { options, natsUrl: `nats://etl:secret@127.0.0.1:${port}` },
  );
  assert.match(outcome.log, new RegExp(`cannot connect to NATS at 127.0.0.1:${port}`));
  assert.doesNotMatch(outcome.log, /secret/);
  assert.equal(outcome.failure.code, 'Failed');
});

/** Starts an endless run on the command line, and waits until rows flow. */
async function startRun(t) {
  const file = path.join(folderWith({ 'main.ktr': ktr({ steps: [ENDLESS, LOG] }) }), 'main.ktr');
  const parent = spawn(process.execPath, [
    MAIN,
    'run',
    file,
    '--placement',
    'per-step',
    '--nats',
    natsUrl,
  ]);
  t.after(() => parent.kill('SIGKILL'));
  let output = '';
  for (const stream of [parent.stdout, parent.stderr])
    stream.on('data', (text) => (output += text));
  // The children share the parent's output, so it closes only when they have ended too.
  const closed = once(parent, 'close').then(([code]) => ({ code, output }));
  await eventually('rows', () => output.includes('a row came'));
  return { parent, closed };
}

for (const [signal, message] of [
  ['SIGKILL', /step "(Endless|Log)": its process was killed by SIGKILL/],
  ['SIGTERM', /the process of "(Endless|Log)" was stopped by SIGTERM/],
]) {
  test(`${signal} to a child fails the run by the name of its step`, async (t) => {
    const { parent, closed } = await startRun(t);
    process.kill(parseInt(execFileSync('pgrep', ['-P', String(parent.pid)])), signal);
    const { code, output } = await closed;
    assert.equal(code, 1);
    assert.match(output, message);
    assert.deepEqual(await streamNames(), []);
  });

  test(`${signal} to the parent leaves no process and no stream`, async (t) => {
    const { parent, closed } = await startRun(t);
    assert.equal((await streamNames()).length, 1);
    parent.kill(signal);
    assert.equal((await closed).code, signal === 'SIGTERM' ? 1 : null);
    assert.deepEqual(await streamNames(), []);
  });
}
