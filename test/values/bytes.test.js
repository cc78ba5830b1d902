import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { compileByteFormatter, compileByteParser } from '../../dist/runner/values/bytes.js';
import { compileFormatter, compileParser } from '../../dist/runner/values/conversion.js';
import { createField } from '../../dist/runner/values/types.js';

const SEEDED = { seed: 1, numRuns: 3000 };

function fieldsOf(type, masks, formats) {
  return fc.constantFrom(
    ...masks.flatMap((mask) => formats.map((one) => createField('f', type, { mask, ...one }))),
  );
}

const NUMBER_MASKS = [undefined, '#', '0.00', '#.#', '#.00', '000', '0.#####', '#,##0.00', '#%'];
const SYMBOLS = [{}, { decimalSymbol: ',', groupingSymbol: '.' }, { trim: 'both' }];
const numberFields = fieldsOf('Number', NUMBER_MASKS, SYMBOLS);
const integerFields = fieldsOf('Integer', NUMBER_MASKS, SYMBOLS);
const dateFields = fieldsOf(
  'Date',
  [undefined, 'yyyy-MM-dd', 'yyyyMMddHHmmss', 'dd.MM.yyyy HH:mm'],
  [{ dateTimeZone: 'UTC' }, { dateTimeZone: 'America/Sao_Paulo' }, { lenientDate: true }],
);
const instants = fc.oneof(fc.integer({ min: 0, max: 2e12 }), fc.integer({ min: -7e13, max: 3e14 }));
const decimals = fc.tuple(fc.integer(), fc.nat(12)).map(([whole, scale]) => whole / 10 ** scale);

function outcome(read) {
  try {
    return read();
  } catch (error) {
    return error.message;
  }
}

function assertParsesAlike(field, text) {
  const bytes = Buffer.from(`-1${text}1`);
  const fast = outcome(() => compileByteParser(field)(bytes, 2, bytes.length - 1));
  assert.equal(
    fast,
    outcome(() => compileParser(field)(text)),
  );
}

function assertFormatsAlike(field, value) {
  const target = Buffer.alloc(65);
  const end = compileByteFormatter(field)?.(value, new DataView(target.buffer), 1) ?? -1;
  if (end >= 0) assert.equal(target.toString('latin1', 1, end), compileFormatter(field)(value));
}

test('numbers parse from bytes as from text', () => {
  const texts = fc.oneof(
    fc.string({ unit: fc.constantFrom(...'00123456789-., E'), maxLength: 20 }),
    decimals.map(String),
  );
  fc.assert(fc.property(fc.oneof(numberFields, integerFields), texts, assertParsesAlike), SEEDED);
});

test('dates parse from bytes as from text, damaged ones too', () => {
  const damage = fc.tuple(fc.nat(30), fc.constantFrom(...'0139 x'));
  fc.assert(
    fc.property(dateFields, instants, damage, (field, instant, [at, character]) => {
      const text = compileFormatter(field)(instant);
      assertParsesAlike(field, at < text.length ? [...text].with(at, character).join('') : text);
    }),
    SEEDED,
  );
  const zoned = createField('f', 'Date', { mask: 'yyyy-MM-dd', dateTimeZone: 'America/Sao_Paulo' });
  assertParsesAlike(zoned, '2017-10-15');
});

test('values format to bytes as to text', () => {
  fc.assert(fc.property(numberFields, fc.oneof(decimals, fc.double()), assertFormatsAlike), SEEDED);
  fc.assert(
    fc.property(integerFields, fc.oneof(fc.integer(), fc.maxSafeInteger()), assertFormatsAlike),
    SEEDED,
  );
  fc.assert(fc.property(dateFields, instants, assertFormatsAlike), SEEDED);
});

test('common masks do take the fast path', () => {
  for (const [type, mask, value] of [
    ['Integer', '#', 12],
    ['Number', '0.00', 0.1 + 0.2],
    ['Number', undefined, 123456.75],
    ['Date', undefined, 0],
  ]) {
    assert.ok(
      compileByteFormatter(createField('f', type, { mask }))(
        value,
        new DataView(new ArrayBuffer(64)),
        0,
      ) > 0,
    );
  }
});
