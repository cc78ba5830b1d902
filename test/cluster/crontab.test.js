// docs/moving-a-crontab.md walks through these steps.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, test } from 'node:test';
import { folderWith, samovar } from '../support/run.js';
import { startPostgres } from '../support/servers.js';
import { HOST_ADDRESS } from './support/kubectl.js';
import { samovarIn, scheduleWhen, startReceiver } from './support/schedules.js';
import { Space } from './support/space.js';

const NIGHT = '2024-06-02';
let space;
let postgres;
let receiver;

before(async () => {
  space = await Space.create('crontab');
  postgres = await startPostgres({ host: HOST_ADDRESS });
  receiver = await startReceiver({ refusals: 1 });
});

after(async () => {
  await receiver?.stop();
  await postgres?.stop();
  await space?.remove();
});

async function importAndApply() {
  const out = folderWith();
  const { code, output } = await samovar([
    ...['import', 'crontab', 'examples/crontab/crontab', '--out', out],
    ...['--time-zone', 'Europe/Berlin', '--config-map', 'etl'],
    ...['--kettle-properties', 'kettle', '--webhook-secret', 'alerts'],
  ]);
  assert.equal(code, 0, output);
  const page = fs.readFileSync('docs/moving-a-crontab.md', 'utf8');
  assert.ok(page.includes(output.replace(out, 'schedules')), `the docs should show:\n${output}`);

  const { host, port, database, user, password } = postgres;
  const properties = `DB_HOST=${host}\nDB_PORT=${port}\nDB_NAME=${database}\nDB_USER=${user}\nDB_PASSWORD=${password}\n`;
  await space.kubectl(['create', 'configmap', 'etl', '--from-file=examples/crontab/etl']);
  await space.secret('kettle', { 'kettle.properties': properties });
  await space.secret('alerts', { url: receiver.url });
  await space.kubectl(['apply', '-k', out]);
}

async function submit(schedule, ...flags) {
  return samovarIn(space, 'submit', '--schedule', schedule, '--at', NIGHT, ...flags);
}

test('five imported lines keep their order and their lock, and the one failure is told once', async () => {
  await importAndApply();
  await scheduleWhen(space, 'read-rates', () => true);
  const { items: cronJobs } = await space.get('cronjobs');
  assert.ok(cronJobs.length > 0 && cronJobs.every(({ spec }) => spec.suspend));

  await Promise.all([submit('load-orders'), submit('load-returns')]);
  const waiting = `Waiting for the schedule extract-orders to succeed for ${NIGHT}`;
  await space.statusWhen(`load-orders-${NIGHT}`, ({ message }) => message === waiting);
  const others = ['extract-orders', 'extract-returns', 'build-mart', 'build-mart-2'];
  const [failing] = await Promise.all([
    submit('read-rates', '--wait'),
    ...others.map((name) => submit(name)),
  ]);
  assert.equal(failing.code, 1, failing.output);

  const runs = {};
  for (const name of [...others, 'load-orders', 'load-returns']) {
    runs[name] = await space.finished(`${name}-${NIGHT}`);
    assert.equal(runs[name].phase, 'Succeeded', `${name}: ${runs[name].message}`);
  }
  for (const table of ['orders', 'returns']) {
    assert.ok(runs[`load-${table}`].startedAt >= runs[`extract-${table}`].finishedAt);
  }
  assert.deepEqual(await postgres.query('SELECT day::text, orders FROM order_counts'), [
    ['2024-06-01', 100],
  ]);
  assert.deepEqual(await postgres.query('SELECT count(*)::int FROM returns'), [[7]]);

  const builds = await postgres.query('SELECT mart, began, ended FROM mart_builds ORDER BY began');
  assert.deepEqual(builds.map(([mart]) => mart).sort(), ['sales', 'stock']);
  assert.ok(builds[0][2] < builds[1][1], 'one build ended before the other began');
  const marts = [runs['build-mart'], runs['build-mart-2']].sort((a, b) =>
    a.startedAt.localeCompare(b.startedAt),
  );
  assert.ok(marts[0].finishedAt <= marts[1].startedAt);

  const [notice] = await receiver.when(1);
  assert.deepEqual([notice.event, notice.schedule, notice.tick], ['Failed', 'read-rates', NIGHT]);
  assert.equal(notice.failure.step, 'Read rates');
  assert.match(notice.text, /read-rates-2024-06-02 failed: .*rates\.csv/);
  assert.deepEqual(receiver.refused, [notice], 'the notice that was refused came again');
  await space.kubectl([
    'wait',
    'job',
    '-l',
    'samovar.dev/notice',
    '--for=condition=Complete',
    '--timeout=200s',
  ]);
  assert.equal((await space.get('jobs', '-l', 'samovar.dev/notice')).items.length, 1);
  assert.equal(receiver.taken.length, 1);
});
