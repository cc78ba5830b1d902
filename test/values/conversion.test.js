import assert from 'node:assert/strict';
import { afterEach, test } from 'node:test';
import fc from 'fast-check';
import { parseBigNumber } from '../../dist/runner/values/big-number.js';
import { decode, encode } from '../../dist/runner/values/charsets.js';
import { compileComparison } from '../../dist/runner/values/comparison.js';
import { compileFormatter, compileParser } from '../../dist/runner/values/conversion.js';
import { configureValues } from '../../dist/runner/values/defaults.js';
import { compileHashCode, compileKey } from '../../dist/runner/values/keys.js';
import { createField } from '../../dist/runner/values/types.js';

const field = (type, formats) => createField('f', type, formats);

afterEach(() => configureValues(() => undefined));

test('a value that does not parse names the field, the text and the mask', () => {
  assert.throws(() => compileParser(field('Date', { mask: 'yyyy-MM-dd' }))('soon'), {
    message: 'cannot convert "soon" to Date with the mask "yyyy-MM-dd"',
    place: { field: 'f' },
  });
});

test('a malformed mask fails only when a value needs it', () => {
  const format = compileFormatter(field('Date', { mask: 'q' }));
  assert.equal(format(null), null);
  assert.throws(() => format(0), { message: /date mask "q"/, place: { field: 'f' } });
});

test('a length without a mask pads with zeros', () => {
  assert.equal(compileFormatter(field('Integer', { length: 5 }))(42), ' 00042');
  assert.equal(compileFormatter(field('Number', { length: 5, precision: 2 }))(-1.5), '-001.50');
});

test('a lazily read Number is not rounded by another mask', () => {
  const lazy = field('Number', { mask: '#.#' });
  assert.equal(compileFormatter({ ...lazy, lazy, mask: '0.00' })(1.234), '1.234');
  assert.equal(compileFormatter({ ...lazy, lazy })(1.234), '1.2');
});

test("the process's settings give the default masks, locale and zone", () => {
  const settings = {
    'user.language': 'de',
    'user.timezone': 'Asia/Tokyo',
    KETTLE_DEFAULT_DATE_FORMAT: 'EEEE HH',
    KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION: 'Y',
  };
  configureValues((name) => settings[name]);
  assert.equal(compileFormatter(field('Date'))(0), 'Donnerstag 09');
  assert.equal(compileParser(field('Number'))('1.000,5 kg'), 1000.5);
});

test("order is Java's, with null least", () => {
  const sorted = (one, values) => values.toSorted(compileComparison(one));
  assert.deepEqual(sorted(field('Number'), [NaN, 0, Infinity, -0, null]), [
    null,
    -0,
    0,
    Infinity,
    NaN,
  ]);
  assert.deepEqual(sorted(field('Integer', { descending: true }), [null, 1, 2n ** 60n]), [
    2n ** 60n,
    1,
    null,
  ]);
  assert.deepEqual(sorted(field('String', { ignoreCase: true }), ['B', '_', 'a']), ['_', 'a', 'B']);
  assert.deepEqual(sorted(field('String', { collatorStrength: 2 }), ['f', 'a c', 'é', 'ab']), [
    'ab',
    'a c',
    'é',
    'f',
  ]);
});

test('keys are equal exactly when the values are', () => {
  const keyOf = compileKey([field('String'), field('String')]);
  const text = fc.option(
    fc.string({ unit: fc.constantFrom('"', '1', ':', ';', 'null'), maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.tuple(text, text), fc.tuple(text, text), (a, b) => {
      assert.equal(
        keyOf(a) === keyOf(b),
        a.every((value, i) => (value || null) === (b[i] || null)),
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("hash codes are Java's", () => {
  for (const [type, value, hash] of [
    ['String', 'hello', 99162322],
    ['String', null, 8],
    ['Integer', -1, 0],
    ['Number', 1, 1072693248],
    ['Boolean', true, 1231],
    ['BigNumber', parseBigNumber('1.50'), 4652],
  ]) {
    assert.equal(compileHashCode(field(type))(value), hash);
  }
});

test("charsets go by Java's names and byte order marks", () => {
  assert.equal(encode('€', 'Cp1252').toString('hex'), '80');
  assert.equal(encode('a', 'UTF-16').toString('hex'), 'feff0061');
  assert.equal(decode(Buffer.from('fffe6100', 'hex'), 'UTF-16'), 'a');
  assert.equal(decode(Buffer.from('e9', 'hex'), 'ISO8859_1'), 'é');
  assert.throws(() => encode('a', 'EBCDIC-X'), { code: 'Unsupported', message: /EBCDIC-X/ });
});
