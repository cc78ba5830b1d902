import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { ktr } from '../support/kettle-xml.js';
import { eventually } from '../support/processes.js';
import { folderWith } from '../support/run.js';
import { startPostgres } from '../support/servers.js';
import { inlineJob, kjb, shell } from './support/jobs.js';
import { HOST_ADDRESS } from './support/kubectl.js';
import {
  applySchedule,
  fire,
  ledgerOutline,
  patchSchedule,
  PATIENCE_SECONDS,
  samovarIn,
  scheduleWhen,
  startReceiver,
} from './support/schedules.js';
import { Space } from './support/space.js';
import { describeWarehouse } from './support/warehouse.js';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const dayOf = (time) => new Date(time).toISOString().slice(0, 10);

let space;
let postgres;

before(async () => {
  space = await Space.create('schedules');
  postgres = await startPostgres({ host: HOST_ADDRESS });
  await describeWarehouse(space, postgres);
});

after(async () => {
  await postgres?.stop();
  await space?.remove();
});

/** A template whose steps end in a table, and whose parameters are DAY and TICK. */
function loading(table, step, rest) {
  const { host: server, port, database, user: username, password } = postgres;
  const connection = { name: 'db', type: 'POSTGRESQL', server, port, database, username, password };
  const parameter = [{ name: 'DAY' }, { name: 'TICK' }];
  const steps = [step, { name: 'Write', type: 'TableOutput', connection: 'db', table }];
  const inline = { 'load.ktr': ktr({ info: { parameters: { parameter } }, connection, steps }) };
  return { spec: { source: { inline }, file: 'load.ktr', ...rest } };
}

const query = (sql) => ({
  name: 'Read',
  type: 'TableInput',
  connection: 'db',
  sql,
  variables_active: true,
});
const YESTERDAY = {
  name: 'Read',
  type: 'SystemInfo',
  fields: { field: { name: 'day', type: 'yesterday start' } },
};

async function runsOf(schedule) {
  const { items } = await space.get('etljobs', '-l', `samovar.dev/schedule=${schedule}`);
  return items;
}

function whenPruned(schedule, count) {
  const look = async () => (await runsOf(schedule)).length === count;
  return eventually(`${schedule} to keep ${count} runs`, look, PATIENCE_SECONDS);
}

/** A daily cron line whose ticks are far from the time of the test, and the last of them. */
function dailyLine() {
  const last = Math.floor(Date.now() / HOUR) * HOUR - 12 * HOUR;
  return { schedule: `0 ${new Date(last).getUTCHours()} * * *`, last };
}

describe('schedules', { concurrency: true }, () => {
  test('the CronJob fires, the right day lands, and a doubled tick makes no second run', async () => {
    await postgres.query('CREATE TABLE fired (day text, tick text)');
    const spec = {
      schedule: '* * * * *',
      timeZone: 'Pacific/Kiritimati',
      timeParameters: [
        { name: 'DAY', offset: '-1d', mask: 'yyyy-MM-dd' },
        { name: 'TICK', mask: "yyyy-MM-dd'T'HH:mm" },
      ],
      template: loading('fired', query("SELECT '${DAY}' AS day, '${TICK}' AS tick")),
    };
    await applySchedule(space, 'minutely', spec);
    const { lastRun } = await scheduleWhen(space, 'minutely', (status) => status.lastRun);
    const time = Date.parse(lastRun.scheduledAt);
    await applySchedule(space, 'minutely', {
      ...spec,
      schedule: `${new Date(time).getUTCMinutes()} * * * *`,
    });
    assert.equal(await fire(space, 'minutely', 'doubled', time), 'Complete');
    const status = await scheduleWhen(space, 'minutely', (one) => one.lastSuccess && !one.active);
    assert.equal(Date.parse(status.nextRun.scheduledAt), time + HOUR);
    await space.kubectl(['wait', 'etlschedule/minutely', '--for=condition=Ready']);

    await space.kubectl(['delete', 'etljob', lastRun.name]);
    assert.equal(await fire(space, 'minutely', 'tripled', time), 'Complete');
    assert.ok((await runsOf('minutely')).every(({ metadata }) => metadata.name !== lastRun.name));
    const days = await postgres.query('SELECT day FROM fired WHERE tick = $1', [lastRun.tick]);
    assert.deepEqual(days, [[dayOf(time + 14 * HOUR - DAY)]]);
    assert.equal((await space.get('etlschedule', 'minutely')).metadata.generation, 2);
  });

  test('the plain CronJob of the examples makes one run of a tick that fires twice', async () => {
    const [, newName, newTag] = /^(.+):([^:/]+)$/.exec(process.env.SAMOVAR_TEST_IMAGE);
    const overlay = folderWith();
    const kustomization = {
      resources: [path.relative(overlay, 'examples/cronjob')],
      images: [{ name: 'samovar', newName, newTag }],
      patches: [
        { target: { kind: 'CronJob' }, patch: '- {op: add, path: /spec/suspend, value: true}' },
      ],
    };
    fs.writeFileSync(path.join(overlay, 'kustomization.yaml'), JSON.stringify(kustomization));
    await space.kubectl(['apply', '-k', overlay]);
    // In Berlin it is 2 June by then.
    const time = Date.parse('2024-06-01T23:30Z');
    const ends = await Promise.all(
      ['first', 'second'].map((one) => fire(space, 'extract-day', one, time)),
    );
    assert.deepEqual(ends, ['Complete', 'Complete']);
    assert.equal((await space.get('etljob', 'extract-day-2024-06-02')).status.runNumber, 1);
    assert.deepEqual(await postgres.query('SELECT day::text FROM extracts'), [['2024-06-01']]);
  });

  test('a backfill of seven days with one that fails is repeated to completion', async () => {
    await postgres.query("CREATE TABLE days (day date CONSTRAINT bad CHECK (day <> '2024-03-30'))");
    // Berlin has no 02:30 on 31 March.
    await applySchedule(space, 'daily', {
      schedule: '30 2 * * *',
      timeZone: 'Europe/Berlin',
      suspend: true,
      concurrencyPolicy: 'Allow',
      successfulRunsHistoryLimit: 1,
      template: loading('days', YESTERDAY),
    });
    const backfill = () =>
      samovarIn(space, 'backfill', 'daily', '--from=2024-03-28', '--to=2024-04-03', '--parallel=3');
    const first = await backfill();
    assert.equal(first.code, 1, first.output);
    assert.match(first.stdout, /2024-03-31 {2}Failed: .*"bad"/);
    assert.match(first.stdout, /6 succeeded, 1 failed, 0 skipped\nFailed: 2024-03-31\n$/);
    await whenPruned('daily', 2);

    await postgres.query('ALTER TABLE days DROP CONSTRAINT bad');
    const second = await backfill();
    assert.equal(second.output, '2024-03-31  Succeeded\n1 succeeded, 0 failed, 6 skipped\n');
    assert.equal(second.code, 0);
    const days = await postgres.query("SELECT to_char(day, 'MM-DD') FROM days ORDER BY day");
    assert.deepEqual(days.flat(), ['03-27', '03-28', '03-29', '03-30', '03-31', '04-01', '04-02']);
    const status = await scheduleWhen(space, 'daily', ({ ledger }) => ledger.length === 1);
    assert.deepEqual(ledgerOutline(status), ['2024-03-28..2024-04-03 Succeeded']);
    assert.equal(status.lastSuccess.tick, '2024-04-03');
  });

  test("a backfill refuses SQL that reads the database's clock, unless it is forced", async () => {
    await postgres.query('CREATE TABLE clocked (day date)');
    const template = loading('clocked', query('SELECT current_date - 1 AS day'));
    await applySchedule(space, 'clocked', { schedule: '@daily', suspend: true, template });
    const backfill = (...flags) =>
      samovarIn(space, 'backfill', 'clocked', '--from=2024-06-01', ...flags);
    const refused = await backfill('--to=2024-06-07');
    assert.equal(refused.code, 9);
    assert.match(refused.stderr, /step "Read": current_date reads the database's clock.*--force/);
    assert.equal((await runsOf('clocked')).length, 1);
    assert.equal((await backfill('--to=2024-06-01', '--force')).code, 0);
    assert.deepEqual(await postgres.query('SELECT count(*)::int FROM clocked'), [[1]]);
  });

  test('after an outage the latest tick is caught up, and the others are told as missed', async (t) => {
    const receiver = await startReceiver();
    t.after(receiver.stop);
    await postgres.query('CREATE TABLE caught (day date)');
    const { schedule, last } = dailyLine();
    const template = loading('caught', YESTERDAY, { notify: { webhook: { url: receiver.url } } });
    await applySchedule(space, 'outage', {
      schedule,
      catchUp: { limit: 1 },
      pinClock: true,
      template,
    });
    await scheduleWhen(space, 'outage', ({ timetable }) => timetable);
    // This is how an operator finds the status after three days without a control plane.
    const since = new Date(last - 3 * DAY).toISOString();
    const timetable = { since, accountedUntil: since };
    await patchSchedule(space, 'outage', { status: { timetable } }, '--subresource=status');

    const status = await scheduleWhen(space, 'outage', ({ lastSuccess }) => lastSuccess);
    const [first, second, third] = [2, 1, 0].map((back) => dayOf(last - back * DAY));
    assert.deepEqual(ledgerOutline(status), [`${first}..${second} Missed`, `${third} Succeeded`]);
    assert.deepEqual(await postgres.query('SELECT day::text FROM caught'), [[second]]);
    const notices = await receiver.when(1);
    assert.deepEqual(
      notices.map(({ event, cause }) => [event, cause]),
      [['Missed', `No run was submitted within 600 s for 2 ticks from ${first} to ${second}`]],
    );
  });

  test('Replace stops a run that is overdue, and a retry of that one waits its turn', async (t) => {
    const receiver = await startReceiver();
    t.after(receiver.stop);
    const hour = new Date(dailyLine().last).getUTCHours();
    const notify = { webhook: { url: receiver.url }, overdueSeconds: 1 };
    const spec = inlineJob(kjb([shell('Sleep', 'sleep 900')]), {
      notify,
      placement: { entries: 'SinglePod' },
    });
    await applySchedule(space, 'slow', {
      schedule: `0,1 ${hour} * * *`,
      concurrencyPolicy: 'Replace',
      template: { spec },
    });
    const { nextRun } = await scheduleWhen(space, 'slow', (status) => status.nextRun);
    const start = async (minute) => {
      const jobName = `slow-${Date.parse(nextRun.scheduledAt) / 60_000 + minute}`;
      const { output } = await samovarIn(
        space,
        'submit',
        '--schedule=slow',
        `--job-name=${jobName}`,
      );
      const [, name] = /^etljob\/(\S+) created/.exec(output) ?? assert.fail(output);
      await space.statusWhen(name, ({ phase }) => phase === 'Running');
      return name;
    };
    const older = await start(0);
    assert.deepEqual(
      (await receiver.when(1)).map(({ event, job }) => [event, job]),
      [['Overdue', older]],
    );
    const newer = await start(1);
    assert.equal((await space.finished(older)).failure.reason, 'Stopped');
    assert.deepEqual(ledgerOutline(await scheduleWhen(space, 'slow', () => true)), [
      `${nextRun.tick} Skipped`,
    ]);

    await space.request(older, 'retry');
    const waiting = `Waiting for the lock schedule/slow, which ${newer} holds`;
    await space.statusWhen(older, ({ message }) => message === waiting);
    assert.ok(receiver.taken.every(({ event }) => event === 'Overdue'));
    await space.kubectl(['delete', 'etlschedule', 'slow']);
    await whenPruned('slow', 0);
  });

  test('a schedule with a bad zone is stalled until it is mended', async () => {
    const spec = { schedule: '@yearly', template: loading('none', YESTERDAY) };
    await applySchedule(space, 'mended', { ...spec, timeZone: 'Europe/Berln' });
    const { conditions } = await scheduleWhen(space, 'mended', () => true);
    assert.match(
      conditions.find(({ type }) => type === 'Stalled').message,
      /"Europe\/Berln" is not a time zone/,
    );
    await applySchedule(space, 'mended', { ...spec, timeZone: 'Europe/Berlin' });
    const mended = await scheduleWhen(space, 'mended', () => true);
    assert.deepEqual(
      mended.conditions.map(({ type, status }) => [type, status]),
      [['Ready', 'True']],
    );
    await space.kubectl(['delete', 'cronjob', 'mended']);
    const cronJob = await eventually(
      'the CronJob',
      () => space.get('cronjob', 'mended'),
      PATIENCE_SECONDS,
    );
    assert.deepEqual(
      [cronJob.spec.schedule, cronJob.spec.timeZone],
      ['0 0 1 1 *', 'Europe/Berlin'],
    );
  });
});
