import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { ktr } from '../support/kettle-xml.js';
import { call, delay, generator, inlineJob, kjb, log } from './support/jobs.js';
import { withJetStream } from './support/nats.js';
import { outline, Space } from './support/space.js';

const PER_STEP = { placement: { steps: 'PodPerStep' } };
let space;

before(async () => {
  space = await Space.create('steps');
});

after(() => space?.remove());

test('with a slow reader the writer blocks, and the stream holds no more than the window', async () => {
  const rowsetSize = 100;
  const steps = [generator('Fast', 1_000_000), delay('Slow', 10)];
  const inline = { 'slow.ktr': ktr({ info: { size_rowset: rowsetSize }, steps }) };
  await space.submit('slow', { source: { inline }, file: 'slow.ktr', ...PER_STEP });
  const countsOf = ({ entries }) => entries?.[0].steps?.toSorted((a, b) => a.read - b.read) ?? [];
  await space.statusWhen('slow', (status) => countsOf(status)[1]?.read > 0);

  await withJetStream(space.name, async ({ streams }) => {
    const name = (await streams.names().next()).find((one) => one.includes('attempt'));
    const samples = [];
    for (let i = 0; i < 60; i++, await sleep(100)) samples.push((await streams.info(name)).state);
    assert.ok(samples.at(-1).last_seq > samples[0].last_seq, 'rows keep flowing');
    // A full frame is a whole rowset here; one more may be with the reader, not yet acknowledged.
    const most = Math.max(...samples.map(({ messages }) => messages));
    assert.ok(most <= 3, `the stream held ${most} frames`);
  });
  const isBlocked = ([fast, slow]) => fast.state === 'WaitingForOutput' && slow.rowsPerSecond > 0;
  const [fast, slow] = countsOf(await space.statusWhen('slow', (one) => isBlocked(countsOf(one))));
  assert.ok(fast.written - slow.read < 20_000, `${fast.written} written, ${slow.read} read`);
  assert.equal(fast.outputFill, 100);

  await space.request('slow', 'stop');
  const status = await space.finished('slow');
  assert.equal(status.failure.reason, 'Stopped');
  const pods = await space.pods('slow');
  assert.equal(pods.length, 2);
  const names = pods.map((pod) => pod.metadata.name);
  assert.deepEqual(names.sort(), [status.entries[0].pod, slow.pod].sort());
  assert.ok(pods.every((pod) => pod.status.containerStatuses[0].state.terminated));
});

test('a step pod that is killed loses the attempt, which is retried and takes no failure hop', async () => {
  const steps = [
    generator('Rows', 1500),
    delay('Middle', '${PAUSE}'),
    { name: 'End', type: 'Dummy' },
  ];
  const hops = [
    ['START', 'Load'],
    ['Load', 'Handler', 'failure'],
  ];
  const entries = [{ name: 'Load', retry: { limit: 1, when: 'Lost', backoffSeconds: 0 } }];
  const job = kjb([call('Load', 'load.ktr'), log('Handler')], hops);
  const files = { 'load.ktr': ktr({ steps }) };
  const variablesFrom = [{ configMapRef: { name: 'pace' } }];
  await space.configMap('pace', { PAUSE: '1000' });
  await space.submit('killed', inlineJob(job, { ...PER_STEP, entries, variablesFrom }, files));
  const middleOf = ({ entries }) => entries?.[0].steps?.find(({ name }) => name === 'Middle');
  const victim = middleOf(await space.statusWhen('killed', middleOf)).pod;
  await space.configMap('pace', { PAUSE: '0' });
  await space.kubectl(['delete', 'pod', victim, '--grace-period=1']);

  const status = await space.finished('killed');
  assert.deepEqual(outline(status), ['Load: Succeeded x2'], status.message);
  assert.equal(status.entries[0].steps.at(-1).read, 1500);
  const lost = (await space.events('killed')).find(({ reason }) => reason === 'EntryLost');
  assert.match(lost.message, new RegExp(victim));
});

test('a step that fails in its own pod is named in status, and its failure hop is taken', async () => {
  const steps = [
    generator('Rows', 5),
    { name: 'Refuse', type: 'Abort', row_threshold: 2, abort_option: 'ABORT_WITH_ERROR' },
  ];
  const hops = [
    ['START', 'Load'],
    ['Load', 'Give up', 'failure'],
  ];
  const job = kjb([call('Load', 'load.ktr'), { name: 'Give up', type: 'ABORT' }], hops);
  const status = await space.run(
    'failing',
    inlineJob(job, PER_STEP, { 'load.ktr': ktr({ steps }) }),
  );
  assert.deepEqual(outline(status), ['Load: Failed', 'Give up: Failed']);
  const { reason, file, step, logTail } = status.failure;
  assert.deepEqual(
    { reason, file, step },
    { reason: 'EntryFailed', file: 'load.ktr', step: 'Refuse' },
  );
  assert.match(logTail, /ERROR/);
});
