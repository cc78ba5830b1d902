import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Ledger, MOST_RANGES } from '../../dist/operator/controllers/etlschedule/ledger.js';
import { addDays, Timetable } from '../../dist/operator/controllers/etlschedule/timetable.js';

const timeZone = 'Europe/Berlin';
const DAILY = '0 2 * * *';

test('it gives the last outcome of each tick and no other, across changes of line and of clock', () => {
  const [from, until] = [Date.parse('2024-10-26T22:00Z'), Date.parse('2024-10-27T04:00Z')];
  const ticks = ['*/30 * * * *', '0 * * * *', '0 1-4 * * *'].flatMap((schedule) =>
    [...new Timetable({ schedule, timeZone }).between(from, until)].map(({ id }) => ({
      id,
      schedule,
    })),
  );
  const outcome = fc.constantFrom('Succeeded', 'Succeeded', 'Succeeded', 'Failed');
  const records = fc.array(fc.tuple(fc.constantFrom(...ticks), outcome), {
    maxLength: 50,
    size: 'max',
  });
  const check = (all) => {
    const model = new Map();
    const ledger = new Ledger({}, timeZone);
    for (const [{ id, schedule }, result] of all) {
      ledger.record(id, result, schedule);
      model.set(id, result);
    }
    const read = new Ledger(JSON.parse(JSON.stringify(ledger.stored)), timeZone);
    for (const { id } of ticks) assert.equal(read.outcomeOf(id), model.get(id), id);
  };
  fc.assert(fc.property(records, check), { seed: 3, numRuns: 200 });
});

test('days that succeed make one range, in any order', () => {
  const days = Array.from({ length: 12 }, (_, index) => addDays('2024-03-25', index));
  const check = (order) => {
    const ledger = new Ledger({}, timeZone);
    for (const day of order) ledger.record(day, 'Succeeded', DAILY);
    const range = { from: days[0], to: days.at(-1), outcome: 'Succeeded', schedule: DAILY };
    assert.deepEqual(ledger.stored.ledger, [range]);
  };
  fc.assert(fc.property(fc.shuffledSubarray(days, { minLength: 12 }), check), {
    seed: 4,
    numRuns: 20,
  });
});

test('a new line does not make a range cover days that never ran', () => {
  const ledger = new Ledger({}, timeZone);
  for (const day of ['2024-06-07', '2024-06-10']) ledger.record(day, 'Succeeded', '0 2 * * 1-5');
  ledger.record('2024-06-11', 'Succeeded', DAILY);
  assert.equal(ledger.outcomeOf('2024-06-08'), undefined);
});

test('a full ledger forgets its oldest range, and says so', () => {
  const ranges = Array.from({ length: MOST_RANGES }, (_, index) => {
    const day = addDays('2020-01-01', 2 * index);
    return { from: day, to: day, outcome: 'Succeeded', schedule: DAILY };
  });
  const ledger = new Ledger({ ledger: ranges }, timeZone);
  ledger.record('2030-01-01', 'Failed', DAILY);
  assert.equal(ledger.stored.ledger.length, MOST_RANGES);
  const outcomes = ['2020-01-01', '2020-01-02', '2020-01-03'].map((day) => ledger.outcomeOf(day));
  assert.deepEqual(outcomes, ['Forgotten', undefined, 'Succeeded']);
});
