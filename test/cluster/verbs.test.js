import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, before, test } from 'node:test';
import { eventually, findProgram } from '../support/processes.js';
import { MAIN, samovar } from '../support/run.js';
import { startS3 } from '../support/servers.js';
import { inlineJob, kjb, log, ONE_POD, setVariable, shell } from './support/jobs.js';
import { HOST_ADDRESS } from './support/kubectl.js';
import { outline, Space } from './support/space.js';

let space;

before(async () => (space = await Space.create('verbs')));
after(() => space?.remove());

const verb = (args, env) =>
  samovar([...args, '-n', space.name], { env: { ...process.env, ...env } });
const timesIn = (text, word) => text.split(word).length - 1;

test('logs -f, stop, status and retry follow and steer a run across its pods', async (t) => {
  const wait = shell('Wait', 'echo at-the-gate\ntest "$GATE" = open || exec sleep 600');
  await space.submit('gate', inlineJob(kjb([setVariable('设置', 'REGION', 'east'), wait])));
  const follower = spawn(process.execPath, [MAIN, 'logs', '-f', 'gate', '-n', space.name]);
  t.after(() => follower.kill());
  const closed = once(follower, 'close');
  let followed = '';
  follower.stdout.setEncoding('utf8').on('data', (text) => (followed += text));
  await eventually('the line of the running pod', () => followed.includes('at-the-gate'), 420);

  const early = await verb(['retry', 'gate']);
  assert.deepEqual(
    [early.code, early.stderr],
    [9, 'samovar: the run is Running, and only a failed one can be retried\n'],
  );
  const stopped = await verb(['stop', 'gate', '--wait']);
  assert.equal(stopped.code, 0, stopped.output);
  assert.deepEqual(await closed, [0, null]);
  assert.match(followed, /^==> gate-prepare-\w+ <==\n.* Loaded main\.kjb[^]*==> gate-wait-\w+ <==/);
  assert.deepEqual(
    [timesIn(followed, 'Loaded main.kjb'), timesIn(followed, 'at-the-gate')],
    [1, 1],
  );

  const { stdout } = await verb(['status', 'gate']);
  assert.match(stdout, /^Phase +Failed\nMessage .*stopped/m);
  assert.match(stdout, /^设置 +Succeeded +1 +\w+ +gate-\w+$/m);
  assert.match(stdout, /^REGION +east$/m);

  await space.patch('gate', { podTemplate: { env: [{ name: 'GATE', value: 'open' }] } });
  const resumed = await verb(['retry', 'gate', '--wait']);
  assert.equal(resumed.code, 0, resumed.output);
  assert.deepEqual(outline(await space.finished('gate')), [
    '设置: Succeeded',
    'Wait: Succeeded x2',
  ]);
  await eventually(
    'both attempts',
    async () => timesIn((await verb(['logs', 'gate'])).stdout, 'at-the-gate') === 2,
  );
  assert.match((await verb(['status', 'nothing'])).stderr, /has no EtlJob nothing/);
});

test(
  'after the pods are gone, logs reads the archive',
  { skip: !findProgram('weed') },
  async (t) => {
    const s3 = await startS3({ host: HOST_ADDRESS });
    t.after(s3.stop);
    await space.secret('bucket', s3.env);
    const logArchive = { url: `s3://${s3.bucket}/logs`, secretRef: { name: 'bucket' } };
    const job = kjb([log('First', 'first-words'), shell('Fail', 'echo last-words\nexit 3')]);
    const status = await space.run('archived', inlineJob(job, { ...ONE_POD, logArchive }));
    await space.kubectl(['delete', 'pods', '-l', 'samovar.dev/job=archived']);

    const archived = await verb(['logs', 'archived'], s3.env);
    assert.match(archived.stdout, /Loaded main\.kjb[^]*first-words[^]*last-words/, archived.output);
    const refused = await verb(['logs', 'archived'], {
      ...s3.env,
      AWS_SECRET_ACCESS_KEY: 'mistyped',
    });
    assert.match(refused.stdout, /gone; its last lines[^]*last-words/);
    assert.match(refused.stderr, /cannot read the archive s3:/);
    await space.kubectl(['delete', 'etljob', 'archived']);
    assert.equal((await verb(['logs', status.logArchive], s3.env)).stdout, archived.stdout);
  },
);

test('what manifest prints runs as it is', async () => {
  const { stdout } = await samovar(['manifest', 'examples/sales-report/sales_by_segment.ktr']);
  await space.kubectl(['apply', '--server-side', '-f', '-'], stdout);
  const { phase, message } = await space.finished('sales-by-segment');
  assert.equal(phase, 'Succeeded', message);
  assert.match(
    (await verb(['status', 'sales-by-segment'])).stdout,
    /^Steps of .* copy +read +written/m,
  );
});
