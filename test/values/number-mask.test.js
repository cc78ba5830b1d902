import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseBigNumber } from '../../dist/runner/values/big-number.js';
import { doubleToString } from '../../dist/runner/values/digits.js';
import * as integers from '../../dist/runner/values/integer.js';
import { compileNumberMask } from '../../dist/runner/values/number-mask.js';
import { ROUNDING, roundDouble } from '../../dist/runner/values/rounding.js';

const SEEDED = { seed: 1, numRuns: 500 };
const longs = fc.oneof(
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  fc.bigInt(-(2n ** 27n), 2n ** 27n),
  fc.bigInt(2n ** 53n - 3n, 2n ** 53n + 3n),
);

test('doubles round by their binary value, and half to even only at a true tie', () => {
  for (const [mask, value, text] of [
    ['0.00', 0.125, '0.12'],
    ['0.00', 0.375, '0.38'],
    ['0.00', 1.005, '1.00'],
    ['0.00', 0.005, '0.01'],
    ['#.###', 0.0005, '0'],
    ['#', -0.2, '-0'],
    ['#,##0.0', 999.96, '1,000.0'],
    ['#.##', 0.5, '0.5'],
    ['#.00', 0.5, '.50'],
    ['##0.##E0', 12345, '12.345E3'],
    ['0.0;(0.0)', -Infinity, '(∞)'],
    ["0 'o''clock'", 5, "5 o'clock"],
  ])
    assert.equal(compileNumberMask(mask).formatNumber(value), text, `${value} as ${mask}`);
});

test('symbols come from the locale unless they are given', () => {
  assert.equal(compileNumberMask('#,##0.00', { locale: 'de_DE' }).formatNumber(1234.5), '1.234,50');
  const swiss = compileNumberMask('#,##0.00', { locale: 'de_DE', groupingSymbol: "'" });
  assert.equal(swiss.parseNumber("1'234,5"), 1234.5);
});

test('a malformed mask is named', () => {
  for (const mask of ['0.0.0', '#,', '0#', '0.#0', "'0", '0E', '0%%', '0;0;0', '0.0,0']) {
    assert.throws(() => compileNumberMask(mask), /the number mask .* is malformed/, mask);
  }
});

test('whole numbers saturate and BigNumbers keep their scale when parsed', () => {
  const mask = compileNumberMask();
  assert.equal(mask.parseInteger('99999999999999999999'), integers.MAX_INTEGER);
  assert.equal(mask.parseInteger('-0'), 0);
  assert.equal(mask.parseBigNumber('1,000.50').toString(), '1000.50');
  assert.equal(mask.parseNumber('1,'), undefined);
  assert.throws(() => mask.parseBigNumber('1E999999999'), /exponent may be at most/);
});

test('every Integer and Number survives a mask that is wide enough', () => {
  const grouped = compileNumberMask('#,##0;(#,##0)');
  fc.assert(
    fc.property(longs.map(integers.normaliseInteger), (value) => {
      assert.equal(grouped.parseInteger(grouped.formatInteger(value)), value);
    }),
    SEEDED,
  );
  const scientific = compileNumberMask(`0.${'#'.repeat(20)}E0`);
  fc.assert(
    fc.property(fc.double(), (value) => {
      assert.equal(scientific.parseNumber(scientific.formatNumber(value)), value);
    }),
    SEEDED,
  );
});

test('Integer arithmetic wraps at 64 bits and keeps one form for each value', () => {
  const operations = [
    [integers.addIntegers, (a, b) => a + b],
    [integers.subtractIntegers, (a, b) => a - b],
    [integers.multiplyIntegers, (a, b) => a * b],
    [integers.divideIntegers, (a, b) => a / b],
    [integers.remainderOfIntegers, (a, b) => a % b],
  ];
  const { normaliseInteger } = integers;
  fc.assert(
    fc.property(longs, longs.filter(Boolean), (a, b) => {
      for (const [fast, exact] of operations) {
        assert.equal(fast(normaliseInteger(a), normaliseInteger(b)), normaliseInteger(exact(a, b)));
      }
    }),
    SEEDED,
  );
});

test('rounding a double agrees with rounding its printed decimal', () => {
  const decimals = fc.integer({ min: -1e7, max: 1e7 }).map((whole) => whole / 1000);
  const modes = fc.constantFrom(ROUNDING.halfUp, ROUNDING.halfEven, ROUNDING.floor);
  fc.assert(
    fc.property(decimals, fc.integer({ min: -2, max: 4 }), modes, (value, places, mode) => {
      const exact = parseBigNumber(String(value)).setScale(places, mode);
      assert.equal(roundDouble(value, places, mode), Number(exact.toString()));
    }),
    SEEDED,
  );
});

test("doubles print as Java's do", () => {
  assert.deepEqual([2, -0, 1e7, 0.001, 0.00012, 2 ** 60].map(doubleToString), [
    '2.0',
    '-0.0',
    '1.0E7',
    '0.001',
    '1.2E-4',
    '1.15292150460684698E18',
  ]);
});
