import assert from 'node:assert/strict';
import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { after, before, test } from 'node:test';
import { create } from 'tar';
import { eventually } from '../support/processes.js';
import { folderWith, samovar } from '../support/run.js';
import { startPostgres } from '../support/servers.js';
import { startGitServer } from './support/git-server.js';
import { call, kjb, ONE_POD, setVariable, shell } from './support/jobs.js';
import { HOST_ADDRESS, kubectl, watchJson } from './support/kubectl.js';
import { streamNames, withJetStream } from './support/nats.js';
import { outline, Space } from './support/space.js';

const API = 'samovar.dev/v1alpha1';
const SECONDS = 420;
const MAIN = '每日 任务/主 作业.kjb';
const SUB = '每日 任务/子 作业.kjb';
const versioned = (version) => kjb([setVariable('Version', 'VERSION', version)]);
let space;

before(async () => (space = await Space.create('repository')));
after(() => space?.remove());

async function gitServer(t, name, protocol) {
  const server = await startGitServer(HOST_ADDRESS, protocol);
  t.after(server.stop);
  await space.secret(name, server.account);
  return server;
}

async function repositoryWhen(name, isWanted) {
  const selection = ['-n', space.name, 'etlrepositories', `--field-selector=metadata.name=${name}`];
  let last;
  for await (const { metadata, status } of watchJson(selection, SECONDS)) {
    if (status.lastPoll?.generation === metadata.generation && isWanted(status)) return status;
    last = status;
  }
  throw new Error(`timed out waiting for the EtlRepository ${name}: ${last?.message}`);
}

async function follow(name, spec) {
  await space.apply(API, 'EtlRepository', name, { spec });
  return repositoryWhen(name, () => true);
}

function annotate(name, key, value) {
  return space.kubectl([
    'annotate',
    '--overwrite',
    'etlrepository',
    name,
    `samovar.dev/${key}=${value}`,
  ]);
}

async function poll(name) {
  const request = randomUUID();
  await annotate(name, 'poll', request);
  return repositoryWhen(name, ({ lastPoll }) => lastPoll.request === request);
}

const holding = ({ conditions }) =>
  conditions.filter(({ status }) => status === 'True').map(({ type }) => type);
const from = (name, file, rest) => ({
  source: { repositoryRef: { name } },
  file,
  ...ONE_POD,
  ...rest,
});

async function bundleStream(name) {
  const { uid } = (await space.get('etlrepository', name)).metadata;
  const id = createHash('sha256').update(uid).digest('hex').slice(0, 12);
  return `OBJ_samovar-run-${id}-bundles`;
}

test('a push changes the next run, and a broken push does not', async (t) => {
  const server = await gitServer(t, 'pushed', 'https');
  const first = server.commit({ [MAIN]: kjb([call('Sub', '子 作业.kjb')]), [SUB]: versioned('1') });
  const runs = async (runId) => {
    const { message, variables, source } = await space.run(
      'pushed',
      from('pushed', MAIN, { runId }),
    );
    return [variables?.VERSION ?? message, source?.commit];
  };
  await space.submit('pushed', from('pushed', MAIN, { runId: 'a' }));
  await space.statusWhen(
    'pushed',
    ({ message }) => message === 'The EtlRepository pushed does not exist',
  );
  const ready = await follow('pushed', { git: { url: server.url, secretRef: { name: 'pushed' } } });
  assert.deepEqual(holding(ready), ['Ready', 'Available'], ready.message);
  assert.deepEqual(await runs('a'), ['1', first]);

  // The run waits for the poll that was asked for.
  const second = server.commit({ [SUB]: versioned('2') });
  await annotate('pushed', 'poll', 'now');
  assert.deepEqual(await runs('b'), ['2', second]);

  const broken = server.commit({ [SUB]: null, 'torn.ktr': '<transformation>\n<<<<<<< HEAD\n' });
  const stalled = await poll('pushed');
  assert.deepEqual(holding(stalled), ['Available', 'Stalled']);
  assert.deepEqual([stalled.current.commit, stalled.rejected.commit], [second, broken]);
  assert.deepEqual(
    stalled.rejected.problems.map(({ file }) => file),
    ['torn.ktr', MAIN],
  );
  const event = await eventually('the Event', async () =>
    (await space.events('pushed')).find(({ reason }) => reason === 'CommitRejected'),
  );
  assert.match(event.message, /torn\.ktr:2: .*the job 每日 任务\/子 作业\.kjb does not exist/);

  // Even when NATS has lost the last good commit.
  const stream = await bundleStream('pushed');
  await withJetStream(space.name, ({ streams }) => streams.delete(stream));
  await poll('pushed');
  assert.deepEqual(await runs('c'), ['2', second]);

  await annotate('pushed', 'accept', broken.slice(0, 8));
  const forced = await repositoryWhen('pushed', ({ rejected }) => !rejected);
  assert.deepEqual([forced.current.commit, forced.current.runnableFiles], [broken, 1]);
});

test('over SSH, a run keeps its commit through a retry, and old bundles go', async (t) => {
  const server = await gitServer(t, 'pinned', 'ssh');
  const job = (version) =>
    kjb([shell('Gate', 'test "$GATE" = open'), setVariable('Version', 'VERSION', version)]);
  const first = server.commit({ 'main.kjb': job('1') });
  server.git('tag', '--annotate', '--message=First', 'v1');
  const second = server.commit({ 'main.kjb': job('2') });
  const at = (ref) =>
    follow('pinned', { git: { url: server.url, ref, secretRef: { name: 'pinned' } } });
  const tagged = await at('v1');
  assert.equal(tagged.current?.commit, first, tagged.message);
  const failed = await space.run('pinned', from('pinned', 'main.kjb'));
  assert.equal(failed.failure.entry, 'Gate');

  assert.equal((await at(second)).current.commit, second);
  const third = server.commit({ 'main.kjb': job('3') });
  assert.equal((await at('main')).current.commit, third);
  const stream = await bundleStream('pinned');
  const bundles = ({ streams }) => streams.info(stream, { subjects_filter: '$O.*.C.>' });
  await eventually('two bundles', async () => {
    return Object.keys((await withJetStream(space.name, bundles)).state.subjects).length === 2;
  });

  await space.patch('pinned', { podTemplate: { env: [{ name: 'GATE', value: 'open' }] } });
  await space.request('pinned', 'retry');
  const resumed = await space.finished('pinned');
  assert.deepEqual(outline(resumed), ['Gate: Succeeded x2', 'Version: Succeeded']);
  assert.deepEqual([resumed.variables.VERSION, resumed.source.commit], ['1', first]);

  const astray = await at('mian');
  assert.deepEqual(holding(astray), ['Available', 'Reconciling']);
  assert.match(astray.message, /has no branch or tag mian/);
  await space.kubectl(['delete', 'etlrepository', 'pinned']);
  const prefix = stream.replace(/^OBJ_|bundles$/g, '');
  assert.deepEqual(
    (await streamNames(space.name)).filter((name) => name.includes(prefix)),
    [],
  );
});

test('a Flux artifact of 50 MB is verified, polled on an interval, and run', async (t) => {
  const data = randomBytes(50_000_000);
  const size = shell('Size', `test $(wc -c < "数据/大 文件.bin") = ${data.length}`);
  const tree = folderWith({ 'etl/main.kjb': kjb([size]), 'etl/数据/大 文件.bin': data });
  const artifact = create({ cwd: tree, gzip: { level: 0 }, sync: true }, ['etl']).read();
  const files = http.createServer((_, response) => response.end(artifact));
  await once(files.listen(0, HOST_ADDRESS), 'listening');
  t.after(() => files.close().closeAllConnections());
  await kubectl(['apply', '-f', 'test/cluster/support/flux-crd.yaml']);
  await kubectl([
    'wait',
    '--for=condition=Established',
    '-f',
    'test/cluster/support/flux-crd.yaml',
  ]);
  const commit = 'c0ffee'.padEnd(40, '0');
  const publish = (content) => {
    const digest = `sha256:${createHash('sha256').update(content).digest('hex')}`;
    const url = `http://${HOST_ADDRESS}:${files.address().port}/latest.tar.gz`;
    const status = { artifact: { url, digest, revision: `main@sha1:${commit}` } };
    return space.apply('source.toolkit.fluxcd.io/v1', 'GitRepository', 'flux', { status });
  };

  await publish('other bytes');
  const refused = await follow('flux', { flux: { name: 'flux', path: 'etl' }, intervalSeconds: 3 });
  assert.match(refused.message, /its digest is sha256:\w+, not sha256:/);
  await publish(artifact);
  const status = await space.run('flux', from('flux', 'main.kjb'));
  assert.deepEqual([status.phase, status.source.commit], ['Succeeded', commit], status.message);
});

test('the GitOps example runs, and applying it again runs nothing', async (t) => {
  const server = await gitServer(t, 'etl-git');
  const postgres = await startPostgres({ host: HOST_ADDRESS });
  t.after(postgres.stop);
  server.commit({ 'etl/record_load.kjb': fs.readFileSync('examples/gitops/etl/record_load.kjb') });
  const { user, password, host, port, database } = postgres;
  const [dev, prod] = await Promise.all(
    ['dev', 'prod'].map((one) => kubectl(['kustomize', `examples/gitops/${one}`])),
  );
  const changed = prod.split('\n').filter((line) => !dev.split('\n').includes(line));
  assert.deepEqual(
    changed.map((line) => line.trim().split(':')[0]),
    ['url', 'BATCH_SIZE', 'STAGE'],
  );
  const folder = folderWith({ 'prod.yaml': prod });
  const checked = await samovar([
    'check',
    `${folder}/prod.yaml`,
    '--source',
    'examples/gitops/etl',
  ]);
  assert.equal(checked.code, 0, checked.output);

  const manifests = dev
    .replace(/https:\/\/git\.example\S+/, server.url)
    .replace(/postgres:\S+/, `postgres://${user}:${password}@${host}:${port}/${database}`)
    .replace('CHANGE_ME', server.account.password);
  const apply = () => space.kubectl(['apply', '--server-side', '-f', '-'], manifests);
  await apply();
  assert.equal((await space.finished('record-load')).phase, 'Succeeded');
  await apply();
  // Once the operator has answered this, it has seen all that came before.
  await space.request('record-load', 'stop');
  const { metadata, status } = await space.get('etljob', 'record-load');
  assert.deepEqual([metadata.generation, status.runNumber, status.phase], [1, 1, 'Succeeded']);
  assert.deepEqual(await postgres.query('SELECT * FROM loads'), [['dev', 100]]);
  assert.equal(await space.kubectl(['diff', '--server-side', '-f', '-'], manifests), '');
});
