import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { ktr } from '../support/kettle-xml.js';
import { call, generator, inlineJob, kjb, log, setVariable, shell } from './support/jobs.js';
import { outline, Space } from './support/space.js';

const TOOLS_IMAGE = process.env.SAMOVAR_TEST_TOOLS_IMAGE ?? 'busybox:1.36';
let space;

before(async () => {
  space = await Space.create('placement');
});

after(() => space?.remove());

/** The names of the entries that each pod ran. */
function entriesByPod({ entries }) {
  const pods = [...new Set(entries.map(({ pod }) => pod))];
  return pods.map((pod) => entries.filter((one) => one.pod === pod).map(({ name }) => name));
}

describe('placement', { concurrency: 2 }, () => {
  test('each stretch of light entries shares a pod, and so does a named sub-job', async () => {
    const job = kjb([
      setVariable('Set', 'WORD', 'tea'),
      log('Say'),
      shell('Write', 'echo ${WORD} > word.txt'),
      { name: 'Is it there?', type: 'FILE_EXISTS', filename: 'word.txt' },
      log('Say more'),
      call('Sub-job', 'sub.kjb'),
    ]);
    const files = {
      'sub.kjb': kjb([shell('Read', 'echo "=$(cat word.txt)="'), call('Move', 'move.ktr')]),
      'move.ktr': ktr({ steps: [generator('Rows', 3), { name: 'End', type: 'Dummy' }] }),
    };
    const spec = {
      placement: { entries: 'ShareLight', steps: 'PodPerStep' },
      entries: [
        { name: 'Sub-job', singlePod: true },
        { name: 'Misspelt', singlePod: true },
      ],
    };
    const status = await space.run('light', inlineJob(job, spec, files));
    assert.equal(status.phase, 'Succeeded', status.message);
    assert.deepEqual(entriesByPod(status), [
      ['Set', 'Say'],
      ['Write'],
      ['Is it there?', 'Say more'],
      ['Sub-job', 'Read', 'Move'],
    ]);
    assert.equal((await space.pods('light')).length, 5);
    const logs = await space.logs('light');
    assert.match(logs, /=tea=/);
    assert.match(logs, /spec.entries names "Misspelt"/);

    const { diagrams } = (await space.get('controllerrevision', status.diagrams)).data;
    assert.deepEqual(
      diagrams.map(({ file }) => file),
      ['main.kjb', 'sub.kjb', 'move.ktr'],
    );
    assert.equal(diagrams[1].nodes.find(({ name }) => name === 'Move').calls, 'move.ktr');
    assert.deepEqual(diagrams[2].edges, [{ from: 0, to: 1, kind: 'always' }]);
  });

  test("a command in the user's image stands in for an entry of any type", async () => {
    const job = kjb(
      [
        shell('Write', 'printf "one\\ntwo\\n" > in.txt'),
        { name: 'Plugin', type: 'NO_SUCH_ENTRY', some_setting: 'x' },
        { name: 'Broken', type: 'NO_SUCH_ENTRY' },
        { name: 'Show', type: 'NO_SUCH_ENTRY' },
      ],
      [
        ['START', 'Write'],
        ['Write', 'Plugin'],
        ['Plugin', 'Broken'],
        ['Broken', 'Show', 'failure'],
      ],
    );
    const script = 'tac in.txt > out.txt; echo "got [$1] and [$NOTE]"';
    const resources = { requests: { cpu: '5m' }, limits: { memory: '40Mi' } };
    const entries = [
      {
        name: 'Plugin',
        image: TOOLS_IMAGE,
        command: ['sh', '-c', script, 'sh', '${NOTE}'],
        resources,
      },
      { name: 'Broken', image: TOOLS_IMAGE, command: ['tac', 'absent.txt'] },
      { name: 'Show', command: ['head', '-n1', 'out.txt'], resources: { requests: { cpu: '7m' } } },
    ];
    const variables = { NOTE: "it's $HOME; `a b`" };
    const status = await space.run('command', inlineJob(job, { entries, variables }));
    assert.deepEqual(
      outline(status),
      ['Write: Succeeded', 'Plugin: Succeeded', 'Broken: Failed', 'Show: Succeeded'],
      status.message,
    );
    assert.match(status.entries[2].message, /exit status 1/);
    assert.match(status.entries[2].logTail, /absent\.txt/);
    const logs = await space.logs('command');
    assert.ok(logs.includes(`got [${variables.NOTE}] and [${variables.NOTE}]`), logs);
    assert.match(logs, /Show - two$/m);

    const specOf = async (entry) =>
      (await space.pods('command', `samovar.dev/entry=${entry}`))[0].spec;
    assert.equal((await specOf('Plugin')).initContainers[0].resources.limits.memory, '40Mi');
    assert.equal((await specOf('Show')).containers[0].resources.requests.cpu, '7m');
  });

  test('a command that passes its memory limit fails, and one whose image is missing never starts', async () => {
    const job = kjb([shell('Own', 'true')]);
    const greedy = {
      name: 'Own',
      image: TOOLS_IMAGE,
      command: ['sh', '-c', 'x=x; while :; do x=$x$x; done'],
      resources: { limits: { memory: '40Mi' } },
    };
    const { failure } = await space.run('greedy', inlineJob(job, { entries: [greedy] }));
    assert.match(failure.cause, /exit status 137|was killed/);

    const missing = { name: 'Own', image: 'localhost/none:1', command: ['true'] };
    await space.submit('missing', inlineJob(job, { entries: [missing] }));
    await space.statusWhen('missing', ({ message }) => message.includes('localhost/none:1'));
  });

  test('a stop reaches a command in its own image', async () => {
    const command = ['sh', '-c', 'echo begun; exec sleep 600'];
    const entries = [{ name: 'Own', image: TOOLS_IMAGE, command }];
    await space.submit('stopped', inlineJob(kjb([shell('Own', 'true')]), { entries }));
    const { pod } = (await space.statusWhen('stopped', (status) => status.entries)).entries[0];
    await space.logShows(pod, /begun/);
    await space.request('stopped', 'stop');
    assert.equal((await space.finished('stopped')).failure.reason, 'Stopped');
    const { initContainerStatuses } = (await space.get('pod', pod)).status;
    assert.equal(initContainerStatuses[0].state.terminated.exitCode, 0);
  });
});
