import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { grid, ktr } from '../support/kettle-xml.js';
import { call, inlineJob, kjb, log, ONE_POD, setVariable, shell } from './support/jobs.js';
import { streamNames } from './support/nats.js';
import { outline, Space } from './support/space.js';

let space;

before(async () => {
  space = await Space.create('control');
});

after(() => space?.remove());

describe('control', { concurrency: 3 }, () => {
  test('the retry annotation resumes at the failed entry, with its variables and files', async () => {
    const job = kjb([
      setVariable('Set', 'GREETING', 'hello'),
      shell('Write', 'echo once >> note.txt'),
      shell('Check', 'echo "${GREETING} $(cat note.txt) ${GO}"; test ${GO} = yes'),
    ]);
    const failed = await space.run(
      'resume',
      inlineJob(job, { ...ONE_POD, variables: { GO: 'no' } }),
    );
    assert.equal(failed.failure.entry, 'Check');
    assert.match(failed.failure.logTail, /hello once no/);
    assert.equal((await space.pods('resume')).length, 1);

    await space.patch('resume', { variables: { GO: 'yes' } });
    assert.equal((await space.finished('resume')).finishedAt, failed.finishedAt);
    await space.request('resume', 'retry');
    const status = await space.finished('resume');
    assert.deepEqual(outline(status), [
      'Set: Succeeded',
      'Write: Succeeded',
      'Check: Succeeded x2',
    ]);
    assert.equal(status.runNumber, 1);
    assert.match(await space.logs('resume'), /hello once yes/);
  });

  test('a loop is resumed at the row that failed', async () => {
    const days = [
      grid('Days', ['day'], [['mon'], ['tue'], ['wed']]),
      { name: 'Out', type: 'RowsToResult' },
    ];
    const parameters = { parameter: { name: 'DAY', stream_name: 'day' } };
    const load = shell('Load', 'test ${DAY} != ${BAD} && printf ${DAY}, >> done.txt');
    const files = {
      'days.ktr': ktr({ steps: days }),
      'day.kjb': kjb([load], undefined, { parameters: { parameter: { name: 'DAY' } } }),
    };
    const job = kjb([
      call('List', 'days.ktr'),
      call('Each day', 'day.kjb', { exec_per_row: true, parameters }),
      shell('Show', 'echo "=$(cat done.txt)="'),
    ]);
    const failed = await space.run(
      'loop',
      inlineJob(job, { ...ONE_POD, variables: { BAD: 'tue' } }, files),
    );
    assert.equal(failed.failure.entry, 'Load');

    await space.patch('loop', { variables: { BAD: 'none' } });
    await space.request('loop', 'retry');
    const status = await space.finished('loop');
    assert.deepEqual([status.phase, status.warnings], ['Succeeded', undefined], status.message);
    assert.equal(outline(status)[0], 'List: Succeeded');
    assert.match(await space.logs('loop'), /=mon,tue,wed,=/);
  });

  test('runs that share a lock take turns, and one that is stopped hands it on', async () => {
    const locked = (script, locks) =>
      inlineJob(kjb([shell('Work', script)]), { ...ONE_POD, locks });
    await space.submit('holder', locked('sleep 600', ['ledger']));
    await space.statusWhen('holder', ({ phase }) => phase === 'Running');
    await space.submit('waiter', locked('true', ['ledger', 'other']));
    const { message } = await space.statusWhen('waiter', ({ locks }) => locks?.waitingSince);
    assert.equal(message, 'Waiting for the lock ledger, which holder holds');
    assert.equal((await space.run('free', locked('true', ['unrelated']))).phase, 'Succeeded');
    assert.deepEqual(await space.pods('waiter'), []);

    await space.request('holder', 'stop');
    const [holder, waiter] = [await space.finished('holder'), await space.finished('waiter')];
    assert.deepEqual([holder.failure.reason, waiter.phase], ['Stopped', 'Succeeded']);
    assert.ok(waiter.startedAt >= holder.finishedAt);
    assert.equal(waiter.locks, undefined);
  });

  test('deleting an EtlJob that runs leaves nothing', async () => {
    await space.submit('doomed', inlineJob(kjb([shell('Sleep', 'sleep 600')]), ONE_POD));
    const { run } = await space.statusWhen('doomed', ({ phase }) => phase === 'Running');
    const ownStreams = async () =>
      (await streamNames(space.name)).filter((name) => name.includes(run.id));
    assert.equal((await ownStreams()).length, 2);
    await space.kubectl(['delete', 'etljob', 'doomed']);
    assert.deepEqual(await ownStreams(), []);
    await space.nothingLeftOf('doomed');
  });

  test('a retry policy for the job stops at its limit', async () => {
    const job = kjb([log('First'), shell('Broken', 'exit 3')]);
    const retry = { limit: 1, backoffSeconds: 1 };
    const status = await space.run('policy', inlineJob(job, { ...ONE_POD, retry }));
    assert.deepEqual(outline(status), ['First: Succeeded', 'Broken: Failed x2']);
    assert.deepEqual([status.phase, status.retries], ['Failed', 1]);
  });

  test('a suspended job starts nothing until it is resumed, and its time to live ends it', async () => {
    await space.submit('paused', inlineJob(kjb([log('Only')]), { ...ONE_POD, suspend: true }));
    await space.statusWhen('paused', ({ phase }) => phase === 'Suspended');
    assert.deepEqual(await space.pods('paused'), []);
    await space.patch('paused', { suspend: false });
    assert.equal((await space.finished('paused')).phase, 'Succeeded');
    await space.patch('paused', { ttlSecondsAfterFinished: 1 });
    await space.kubectl(['wait', '--for=delete', 'etljob/paused', '--timeout=90s']);
  });

  test("an entry's deadline stops it, and no failure hop is taken", async () => {
    const hops = [
      ['START', 'Sleep'],
      ['Sleep', 'Handler', 'failure'],
    ];
    const job = kjb([shell('Sleep', 'sleep 600'), log('Handler')], hops);
    const entries = [{ name: 'Sleep', deadlineSeconds: 3 }];
    const status = await space.run('slow', inlineJob(job, { ...ONE_POD, entries }));
    assert.equal(status.failure.reason, 'EntryDeadlineExceeded');
    assert.deepEqual(outline(status), ['Sleep: Lost']);
  });

  test("the run's deadline fails it, and is not retried", async () => {
    const spec = { ...ONE_POD, deadlineSeconds: 5, retry: { limit: 3 } };
    const status = await space.run('late', inlineJob(kjb([shell('Sleep', 'sleep 600')]), spec));
    assert.deepEqual([status.failure.reason, status.retries], ['DeadlineExceeded', undefined]);
  });

  const unstartable = {
    image: [{ podTemplate: { image: 'localhost/none:1', imagePullPolicy: 'Never' } }, /NeverPull/],
    node: [{ podTemplate: { nodeSelector: { disk: 'none' } } }, /cannot be scheduled/],
    secret: [{ variablesFrom: [{ secretRef: { name: 'absent' } }] }, /secret "absent" not found/],
    invalid: [{ podTemplate: { resources: { limits: { cpu: 'lots' } } } }, /was refused/],
  };
  for (const [name, [spec, cause]] of Object.entries(unstartable)) {
    test(`a pod that cannot start fails the run with the reason: ${name}`, async () => {
      const job = inlineJob(kjb([log('Only')]), { ...spec, startTimeoutSeconds: 30 });
      const { failure } = await space.run(`no-${name}`, job);
      assert.equal(failure.reason, name === 'node' ? 'PodUnschedulable' : 'PodCannotStart');
      assert.match(failure.cause, cause);
    });
  }

  test('an entry that passes its own memory limit fails with that reason', async () => {
    const script = 'var all = []; for (;;) all.push(new Array(1000000).join("x").split(""));';
    const job = kjb([{ name: 'Greedy', type: 'EVAL', script }]);
    const entries = [{ name: 'Greedy', resources: { limits: { memory: '200Mi' } } }];
    const status = await space.run('greedy', inlineJob(job, { entries }));
    assert.equal(status.failure.reason, 'OutOfMemory', status.message);
  });
});
