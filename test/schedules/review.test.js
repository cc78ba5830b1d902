import assert from 'node:assert/strict';
import { test } from 'node:test';
import { requestOf } from '../../dist/cli/schedules/submit.js';
import { PHASES } from '../../dist/operator/controllers/etlschedule/reconcile.js';
import { Review } from '../../dist/operator/controllers/etlschedule/review.js';
import {
  buildRun,
  runName,
  timetableOf,
} from '../../dist/operator/controllers/etlschedule/runs.js';
import { summarise } from '../../dist/operator/controllers/etlschedule/summary.js';

const LINE = '30 2 * * *';
const HOLD = 'samovar.dev/hold';
const NOW = '2024-06-03T00:31:00.000Z';

function schedule(spec, { until = NOW, ledger = {} } = {}) {
  const when = { schedule: spec?.schedule ?? LINE, timeZone: 'Europe/Berlin' };
  const template = { spec: { source: { inline: {} }, file: 'main.kjb' } };
  const ranges = Object.entries(ledger).map(([id, outcome]) => ({
    from: id,
    to: id,
    outcome,
    schedule: when.schedule,
  }));
  return {
    metadata: { name: 'load', namespace: 'etl', uid: 'u', generation: 1 },
    spec: { ...when, template, ...spec },
    status: { ledger: ranges, timetable: { ...when, since: until, accountedUntil: until } },
  };
}

/** A run as it is submitted; or, with a status, as it is once it has been admitted. */
function run(of, id, trigger, status) {
  const timetable = timetableOf(of);
  const job = buildRun(of, timetable.zone, { ...timetable.find(id), trigger });
  job.metadata.creationTimestamp = NOW;
  if (status) delete job.metadata.annotations[HOLD];
  return { ...job, status: status ?? {} };
}

function look(of, jobs = [], { now = NOW, others = {} } = {}) {
  const review = new Review(of, jobs, (name) => others[name], Date.parse(now));
  for (const phase of PHASES) phase(review);
  summarise(review);
  return {
    ...review,
    changes: Object.fromEntries(
      [...review.annotations].map(([{ tick }, change]) => [tick, change]),
    ),
    discarded: [...review.discarded].map(({ tick }) => tick),
  };
}

const RUNNING = { phase: 'Running' };
const WAITS = { [HOLD]: 'Waiting for load-2024-06-02 to end' };

function withEarlierRun(concurrencyPolicy, trigger, earlier = 'Schedule') {
  const one = schedule({ concurrencyPolicy });
  return look(one, [run(one, '2024-06-02', earlier, RUNNING), run(one, '2024-06-03', trigger)]);
}

test('each concurrency policy decides what a tick does', () => {
  assert.deepEqual(withEarlierRun('Allow', 'Schedule').changes, { '2024-06-03': { [HOLD]: null } });
  assert.deepEqual(withEarlierRun('Queue', 'Schedule').changes, { '2024-06-03': WAITS });
  const forbidden = withEarlierRun('Forbid', 'Schedule');
  assert.deepEqual(
    [forbidden.discarded, forbidden.ledger.outcomeOf('2024-06-03')],
    [['2024-06-03'], 'Skipped'],
  );
  assert.deepEqual(withEarlierRun('Replace', 'Schedule').changes, {
    '2024-06-02': { 'samovar.dev/stop': 'replaced-by-2024-06-03' },
    '2024-06-03': WAITS,
  });
});

test('what a person asks for takes its turn, and is neither skipped nor replaced', () => {
  for (const trigger of ['Manual', 'Backfill', 'Rerun']) {
    for (const policy of ['Queue', 'Forbid', 'Replace']) {
      assert.deepEqual(withEarlierRun(policy, trigger).changes, { '2024-06-03': WAITS });
    }
    assert.deepEqual(withEarlierRun('Replace', 'Schedule', trigger).changes, {
      '2024-06-03': WAITS,
    });
  }
});

test('of runs that wait, only the oldest is let go', () => {
  const one = schedule();
  const { changes } = look(one, [
    run(one, '2024-06-03', 'CatchUp'),
    run(one, '2024-06-02', 'CatchUp'),
  ]);
  assert.deepEqual(changes, { '2024-06-02': { [HOLD]: null }, '2024-06-03': WAITS });
});

test('a run that slipped past the ledger is discarded, and leaves the outcome as it is', () => {
  const one = schedule({}, { ledger: { '2024-06-03': 'Succeeded' } });
  const late = run(one, '2024-06-03', 'Backfill');
  assert.deepEqual(look(one, [late]).discarded, ['2024-06-03']);
  late.metadata.deletionTimestamp = NOW;
  assert.equal(look(one, [late]).ledger.outcomeOf('2024-06-03'), 'Succeeded');
  assert.deepEqual(look(one, [run(one, '2024-06-03', 'Rerun')]).discarded, []);
});

test('the operator fills the tick that daylight saving takes from the CronJob, and no other', () => {
  const gap = look(schedule({}, { until: '2024-03-30T12:00:00Z' }), [], {
    now: '2024-03-31T01:30:01Z',
  });
  assert.deepEqual(
    gap.newJobs.map(({ metadata }) => metadata.name),
    ['load-2024-03-31'],
  );
  const usual = look(schedule({}, { until: '2024-06-02T12:00:00Z' }));
  assert.deepEqual([usual.newJobs, usual.misses], [[], []]);
  assert.equal(usual.wakeAt, Date.parse('2024-06-03T00:40Z'), 'it looks again at the deadline');
});

test('a tick without a run is missed once, but not while the schedule is suspended', () => {
  const one = schedule({}, { until: '2024-06-02T12:00:00Z' });
  const later = { now: '2024-06-03T00:40:00Z' };
  const { misses, status } = look(one, [], later);
  assert.deepEqual(
    misses.map(({ tick }) => tick),
    ['2024-06-03'],
  );
  assert.deepEqual(look({ ...one, status }, [], later).misses, []);
  const suspended = look({ ...one, spec: { ...one.spec, suspend: true } }, [], later);
  assert.deepEqual([suspended.misses, suspended.status.nextRun], [[], undefined]);
  assert.deepEqual(look({ ...one, status: suspended.status }, [], later).misses, []);
});

test('a CronJob that is resumed does not run the tick that it slept through', () => {
  const flags = { jobName: `load-${Date.parse('2024-06-03T00:30Z') / 60_000}` };
  const request = (until) => requestOf(schedule({}, { until }), flags, Date.parse(NOW));
  assert.equal(request(NOW), undefined);
  assert.equal(request('2024-06-03T00:29:00Z').id, '2024-06-03');
});

test('a run waits for the same day of the schedules before it, and at last is missed', () => {
  const one = schedule({ after: [{ name: 'extract' }], afterTimeoutSeconds: 60 });
  const after = (line, ledger, now) => {
    const others = { extract: schedule({ schedule: line }, { ledger }) };
    return look(one, [run(one, '2024-06-03', 'Schedule')], { others, now });
  };
  const holdAfter = (line, ledger) => after(line, ledger).changes['2024-06-03'][HOLD];
  assert.match(
    holdAfter(LINE, { '2024-06-02': 'Succeeded' }),
    /extract to succeed for 2024-06-03$/,
  );
  assert.match(holdAfter(LINE, { '2024-06-03': 'Failed' }), /\(it is Failed\)$/);
  assert.equal(holdAfter('0 23 * * *', { '2024-06-03': 'Succeeded' }), null);
  assert.equal(holdAfter('0 * * * *', { '2024-06-03T02:00': 'Succeeded' }), null);
  assert.equal(holdAfter('0 6 * * sat', { '2024-06-01': 'Succeeded' }), null);

  const late = after(LINE, {}, '2024-06-03T00:32:00Z');
  assert.deepEqual(
    [late.discarded, late.ledger.outcomeOf('2024-06-03')],
    [['2024-06-03'], 'Missed'],
  );
  assert.match(late.misses[0].cause, /waited 60 s for the schedule extract/);
});

test('conditions name a cycle, a missing schedule and a bad mask', () => {
  const last = (spec, others) => look(schedule(spec), [], { others }).status.conditions.at(-1);
  const after = [{ name: 'extract' }];
  const others = { extract: schedule({ after: [{ name: 'load' }] }) };
  assert.match(last({ after }, others).message, /load after extract after load/);
  assert.deepEqual(
    [last({ after }).type, last({ after }).reason],
    ['Reconciling', 'UpstreamMissing'],
  );
  assert.equal(last({ timeParameters: [{ name: 'DAY', mask: 'qq' }] }).type, 'Stalled');
});

test('history limits spare a failure whose notice has yet to go out', () => {
  const one = schedule({ successfulRunsHistoryLimit: 1, failedRunsHistoryLimit: 0 });
  const ended = (id, failure) =>
    run(one, id, 'Schedule', { finishedAt: `${id}T03:00:00Z`, failure });
  const untold = ended('2024-05-28', { reason: 'EntryFailed' });
  untold.spec.notify = { webhook: { url: 'https://example.com' } };
  const jobs = [
    untold,
    ended('2024-05-29'),
    ended('2024-05-30'),
    ended('2024-05-31', { reason: 'EntryFailed' }),
  ];
  const { discarded, status } = look(one, jobs);
  assert.deepEqual(discarded, ['2024-05-29', '2024-05-31']);
  assert.deepEqual([status.lastRun.phase, status.lastSuccess.tick], ['Failed', '2024-05-30']);
});

test('long names stay legal and distinct', () => {
  const names = ['a', 'b'].map((end) => runName('x'.repeat(100) + end, '2024-10-27T02:00b'));
  assert.notEqual(names[0], names[1]);
  assert.match(names[0], /^(?=.{63}$)x+-\w{6}-2024-10-27t0200b$/);
});
