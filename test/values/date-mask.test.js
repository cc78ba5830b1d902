import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as calendar from '../../dist/runner/values/calendar.js';
import { compileDateMask, compileTimestampMask } from '../../dist/runner/values/date-mask.js';

const SEEDED = { seed: 1, numRuns: 500 };
const zones = fc.constantFrom('UTC', 'Europe/Berlin', 'America/Sao_Paulo', 'GMT+05:30');
const instants = fc.integer({ min: 0, max: 4e12 });

function read(mask, text, options) {
  const instant = compileDateMask(mask, { timeZone: 'UTC', ...options }).parse(text);
  return instant === undefined ? undefined : new Date(instant).toISOString().slice(0, 16);
}

test('parts combine as in a Calendar', () => {
  for (const [mask, text, expected] of [
    ['yyyy-DDD', '2024-060', '2024-02-29T00:00'],
    ['YYYY-ww-u', '2025-01-1', '2024-12-30T00:00'],
    ['YYYY-MM-dd', '2024-06-15', '2023-12-31T00:00'],
    ['yyyy MM F E', '2024 11 4 Thu', '2024-11-28T00:00'],
    ['h:mm a', '12:05 am', '1970-01-01T00:05'],
    ['dd/MM/yy', '01/02/99', '1999-02-01T00:00'],
    ['yyyy HH z', '2024 10 CEST', '2024-01-01T08:00'],
    ['yyyy HH Z', '2024 10 GMT-03:30', '2024-01-01T13:30'],
    ['E yyyy-MM-dd', 'Mon 2024-02-29', undefined],
    ['HH:mm a', '01:00 PM', undefined],
    ['yyyyMMdd', '20241', undefined],
    ['yyyy-MM-dd', '0000-01-01', undefined],
    ['yyyy-MM-dd', '1582-10-10', undefined],
    ['yyyy', '9'.repeat(400), undefined],
  ])
    assert.equal(read(mask, text), expected, `${text} as ${mask}`);
});

test('a mask or language that cannot be used is named', () => {
  assert.throws(() => compileDateMask('yyyy-MM-ddTHH'), /the letter T means nothing/);
  assert.throws(() => compileDateMask("yyyy'"), /a quote is not closed/);
  assert.throws(() => compileDateMask('MMMM', { locale: 'th_TH' }), /language "th"/);
});

test('an instant survives a mask that has all its parts', () => {
  const masks = fc.constantFrom(
    "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
    'EEEE d MMMM y h:m:s a S Z',
    'YYYY w u k m s S Z',
  );
  fc.assert(
    fc.property(instants, zones, masks, (instant, timeZone, text) => {
      const mask = compileDateMask(text, { timeZone, locale: 'de_DE' });
      assert.equal(mask.parse(mask.format(instant)), instant);
    }),
    SEEDED,
  );
});

test('a Timestamp keeps its nanoseconds, before 1970 too', () => {
  const mask = compileTimestampMask('yyyy/MM/dd HH:mm:ss.SSSSSSSSS', { timeZone: 'UTC' });
  fc.assert(
    fc.property(fc.bigInt(-(10n ** 19n), 10n ** 20n), (nanos) => {
      assert.equal(mask.parse(mask.format(nanos)), nanos);
    }),
    SEEDED,
  );
  assert.equal(compileTimestampMask('ss.SSSSSS').format(50_000_000n), '00.050000');
});

test('days and dates convert both ways, across the Julian calendar', () => {
  fc.assert(
    fc.property(fc.integer({ min: -800_000, max: 3_000_000 }), (epochDay) => {
      const { year, month, day } = calendar.dateOfEpochDay(epochDay);
      assert.equal(calendar.epochDayOf(year, month, day), epochDay);
      if (year > 1582) assert.equal(Date.UTC(year, month - 1, day), epochDay * calendar.DAY);
    }),
    SEEDED,
  );
});

test('cached offsets change at the very instant', () => {
  const berlin = calendar.findZone('Europe/Berlin');
  const change = Date.UTC(2024, 2, 31, 1);
  assert.deepEqual(
    [change - 1, change].map((at) => berlin.offsetAt(at) / calendar.HOUR),
    [1, 2],
  );
  assert.equal(calendar.findZone('Nowhere/Known').offsetAt(change), 0);
});

test('adding months stops at the end of a short one', () => {
  const added = calendar.addTime(Date.UTC(2024, 2, 31, 9), 'month', -13, calendar.UTC);
  assert.equal(added, Date.UTC(2023, 1, 28, 9));
});
