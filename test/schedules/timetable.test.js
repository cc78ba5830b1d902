import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readTick, tickAt, timeOfJob } from '../../dist/cli/schedules/scheduled-time.js';
import {
  formatTimeValue,
  momentAt,
} from '../../dist/operator/controllers/etlschedule/time-values.js';
import { addDays, Timetable } from '../../dist/operator/controllers/etlschedule/timetable.js';

const berlin = (schedule) => new Timetable({ schedule, timeZone: 'Europe/Berlin' });
const iso = ({ at }) => new Date(at).toISOString().slice(0, 16);

/** Each with a day on which its clocks change: at night, at midnight, or by half an hour. */
const CHANGES = [
  ['Europe/Berlin', '2024-03-31'],
  ['Europe/Berlin', '2024-10-27'],
  ['America/Santiago', '2024-09-08'],
  ['America/Santiago', '2024-04-07'],
  ['America/Nuuk', '2024-03-30'],
  ['Australia/Lord_Howe', '2024-10-06'],
  ['Australia/Lord_Howe', '2024-04-07'],
];
const change = fc.constantFrom(...CHANGES);

test('a daily line has one tick for each local date, whatever the clocks do', () => {
  const hour = fc.constantFrom(23, 0, 1, 2, 3, 12);
  const check = ([timeZone, day], h, minute) => {
    const timetable = new Timetable({ schedule: `${minute} ${h} * * *`, timeZone });
    let tick = timetable.find(addDays(day, -2));
    for (const shift of [-1, 0, 1, 2]) {
      tick = timetable.next(tick.at);
      assert.equal(tick.id, addDays(day, shift));
      assert.deepEqual(timetable.latest(tick.at), tick);
      const format = (offset) =>
        formatTimeValue({ mask: 'yyyy-MM-dd', offset }, tick, timetable.zone);
      assert.deepEqual([format('-1d'), format()], [addDays(tick.id, -1), tick.id]);
    }
  };
  fc.assert(fc.property(change, hour, fc.nat(59), check), { seed: 1, numRuns: 200 });
});

test('ticks rise in time, have distinct ids, and are found again by id', () => {
  const minutes = fc.constantFrom('0', '*/20', '15,45');
  const hours = fc.constantFrom('*', '*/2', '0-3', '2,3', '23,0');
  const check = ([timeZone, day], minute, hour) => {
    const timetable = new Timetable({ schedule: `${minute} ${hour} * * *`, timeZone });
    const ticks = [...timetable.between(Date.parse(addDays(day, -1)), Date.parse(addDays(day, 2)))];
    assert.equal(new Set(ticks.map(({ id }) => id)).size, ticks.length);
    for (const [index, tick] of ticks.slice(1).entries()) {
      // A skipped 23:40 moves into the next day, past that day's first ticks.
      assert.ok(tick.at > ticks[index].at || ticks[index].isInGap, `${tick.id} is in order`);
      assert.deepEqual(readTick(tick.id, timetable), tick);
    }
  };
  fc.assert(fc.property(change, minutes, hours, check), { seed: 2, numRuns: 100 });
});

test('a skipped time runs after the gap, and both firings at a repeated time are one tick', () => {
  const timetable = berlin('30 2 * * *');
  const skipped = timetable.find('2024-03-31');
  assert.deepEqual([iso(skipped), skipped.isInGap], ['2024-03-31T01:30', true]);
  for (const time of ['2024-10-27T00:30Z', '2024-10-27T01:30Z']) {
    assert.equal(
      iso(tickAt(momentAt(Date.parse(time), timetable.zone), timetable)),
      '2024-10-27T00:30',
    );
  }
});

test('an hourly line follows real time', () => {
  const hourly = berlin('0 * * * *');
  assert.deepEqual(
    [hourly.ticksOn('2024-03-31').length, hourly.ticksOn('2024-10-27').length],
    [23, 25],
  );
  assert.equal(iso(hourly.find('2024-10-27T02:00b')), '2024-10-27T01:00');
});

test('a line is given to the CronJob as plain lists, and either day field is enough', () => {
  assert.equal(berlin('*/30 1-2 * jan 5-7').cronJobLine, '0,30 1,2 * 1 0,5,6');
  assert.equal(berlin('@midnight').cronJobLine, '0 0 * * *');
  const ticks = berlin('0 6 13 * fri').between(Date.parse('2024-06-01'), Date.parse('2024-06-15'));
  assert.deepEqual(
    [...ticks].map(({ id }) => id),
    ['2024-06-07', '2024-06-13', '2024-06-14'],
  );
  assert.equal(berlin('0 0 29 2 *').next(Date.parse('2024-03-01')).id, '2028-02-29');
});

test('a bad line, zone or time is refused with its cause', () => {
  assert.throws(() => berlin('61 * * * *'), /"61 \* \* \* \*" cannot be used/);
  assert.throws(() => berlin('0 0 L * *'), /"L" is not a standard field/);
  assert.throws(() => berlin('0 0 30 2 *'), /no day matches it/);
  assert.throws(() => new Timetable({ schedule: '@daily', timeZone: '+02:00' }), /not a time zone/);
  assert.throws(() => readTick('2024-02-30', berlin('@daily')), /is not a day/);
  assert.throws(() => readTick('2024-06-01', berlin('0 6 * * mon')), /the next is 2024-06-03/);
});

test('time values move on the calendar, and then by elapsed time', () => {
  const timetable = berlin('0 4 * * *');
  const format = (value) =>
    formatTimeValue(
      { mask: 'yyyy-MM-dd HH:mm', ...value },
      timetable.find('2024-03-31'),
      timetable.zone,
    );
  assert.equal(format({ offset: '-1d' }), '2024-03-30 04:00');
  assert.equal(format({ offset: '-24h' }), '2024-03-30 03:00');
  assert.equal(format({ offset: '-1mo' }), '2024-02-29 04:00');
  assert.equal(format({ startOf: 'Month', offset: '-1min' }), '2024-02-29 23:59');
  assert.equal(format({ startOf: 'Week', offset: '-1w' }), '2024-03-18 00:00');
  assert.equal(format({ mask: 'XXX' }), '+02:00');
  assert.throws(() => format({ mask: 'yyyy-qq' }), /the mask "yyyy-qq" cannot be used/);
});

test("only the minutes that a CronJob adds are read from a Job's name", () => {
  const now = Date.parse('2024-06-02');
  assert.equal(timeOfJob('orders-28620120', now), Date.parse('2024-06-01T02:00Z'));
  for (const name of ['orders-by-hand', 'orders-20240601', 'orders-31052024']) {
    assert.equal(timeOfJob(name, now), undefined);
  }
});
