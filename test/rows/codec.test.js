import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Big } from 'bigdecimal.js';
import fc from 'fast-check';
import { Batch } from '../../dist/runner/rows/batch.js';
import {
  decodeBatch,
  decodeLayout,
  encodeBatch,
  encodeLayout,
} from '../../dist/runner/rows/codec.js';
import * as columns from '../../dist/runner/rows/column.js';
import { Layout } from '../../dist/runner/rows/layout.js';
import { LazyColumn } from '../../dist/runner/rows/lazy-column.js';
import { createField } from '../../dist/runner/values/types.js';

const { BytesColumn, ConstantColumn, NumberColumn, UnreadableColumn, ValueColumn } = columns;
const SEEDED = { seed: 1, numRuns: 300 };
const LAZY = createField('n', 'Integer', { mask: '#' });

const anyUnit = fc.constantFrom('a', 'é', '\0', '\ufeff', '\ud83d', '\ude00', '\ufffd');
const VALUES = {
  String: fc.string({ unit: anyUnit }),
  Number: fc.double(),
  Integer: fc.oneof(fc.maxSafeInteger(), fc.bigInt(2n ** 53n, 2n ** 63n - 1n)),
  BigNumber: fc
    .tuple(fc.bigInt(), fc.integer({ min: -30, max: 30 }))
    .map(([n, e]) => Big(`${n}E${e}`)),
  Date: fc.maxSafeInteger(),
  Timestamp: fc.bigInt(-(2n ** 70n), 2n ** 70n),
  Boolean: fc.boolean(),
  Binary: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
};

/** The texts lie apart in their buffer, as the cells of a file do. */
function bytesColumn(texts) {
  const starts = new Int32Array(texts.length).fill(columns.NULL_START);
  const ends = new Int32Array(texts.length);
  let line = '';
  for (const [row, text] of texts.entries()) {
    if (text === null) continue;
    starts[row] = Buffer.byteLength((line += ';;'));
    ends[row] = Buffer.byteLength((line += text));
  }
  return new BytesColumn(Buffer.from(line), starts, ends);
}

function numberColumn(numbers) {
  const nulls = Uint8Array.from(numbers, (number) => Number(number === null));
  return new NumberColumn(Float64Array.from(numbers), nulls);
}

function anyColumn(rows) {
  const cells = (cell) => fc.array(fc.option(cell), { minLength: rows, maxLength: rows });
  const of = (type, formats) => (column) => ({ field: createField('f', type, formats), column });
  const text = fc.string({ unit: 'binary', maxLength: 60, size: 'max' });
  const lazy = cells(fc.nat().map(String)).map((all) => new LazyColumn(bytesColumn(all), LAZY));
  return fc.oneof(
    ...Object.entries(VALUES).flatMap(([type, value]) => [
      cells(value).map((values) => of(type)(new ValueColumn(values))),
      fc.option(value).map((one) => of(type)(new ConstantColumn(one, rows))),
    ]),
    cells(fc.double()).map(numberColumn).map(of('Number')),
    cells(text).map(bytesColumn).map(of('String')),
    lazy.map(of('Integer', { lazy: LAZY })),
    lazy.map(of('Integer')),
  );
}

function batchOf(parts, rows) {
  const layout = new Layout(parts.map(({ field }) => field));
  return new Batch(
    layout,
    parts.map(({ column }) => column),
    rows,
  );
}

const anyBatch = fc
  .nat(12)
  .chain((rows) => fc.array(anyColumn(rows), { maxLength: 6 }).map((all) => batchOf(all, rows)));

const roundTrip = (batch) =>
  decodeBatch(encodeBatch(batch), decodeLayout(encodeLayout(batch.layout)));
const comparable = (value) => (value?.scale ? [value.unscaledValue(), value.scale()] : value);
const cellsOf = (batch) => batch.rows().map((row) => row.map(comparable));
const classesOf = (batch) => batch.columns.map((column) => column.constructor);

test('every kind of column and value survives', () => {
  const survives = fc.property(anyBatch, (batch) => {
    const decoded = roundTrip(batch);
    assert.deepEqual(decoded.layout.fields, batch.layout.fields);
    assert.deepEqual(classesOf(decoded), classesOf(batch));
    assert.deepEqual(cellsOf(decoded), cellsOf(batch));
  });
  fc.assert(survives, SEEDED);
});

test('a layout keeps formats that are empty, false or zero apart from absent ones', () => {
  const formats = { mask: '', padded: false, collatorStrength: 0, trim: 'both', lazy: LAZY };
  const layout = new Layout([createField('', 'None'), createField('é', 'String', formats)]);
  assert.deepEqual(decodeLayout(encodeLayout(layout)).fields, layout.fields);
});

test('lazy text is carried unparsed, and shares the formats of its layout', () => {
  const column = new LazyColumn(bytesColumn(['007', 'no number']), LAZY);
  const decoded = roundTrip(batchOf([{ field: { ...LAZY, lazy: LAZY }, column }], 2));
  assert.equal(decoded.columns[0].text.bytes.toString(), '007no number');
  assert.equal(decoded.columns[0].formats, decoded.layout.fields[0].lazy);
});

test('an unreadable column still fails only when used', () => {
  const decoded = roundTrip(
    batchOf([{ field: LAZY, column: new UnreadableColumn('mixed', 3) }], 3),
  );
  assert.equal(decoded.length, 3);
  assert.throws(() => decoded.row(0), { message: 'mixed' });
});

test('a batch that claims billions of rows is refused', () => {
  const bytes = encodeBatch(new Batch(Layout.EMPTY, [], 2 ** 32 - 1));
  assert.throws(() => decodeBatch(bytes, Layout.EMPTY), /more rows than the limit/);
});

function damage(bytes, edits, cut) {
  for (const [position, byte] of edits) bytes[position % bytes.length] = byte;
  return bytes.subarray(0, bytes.length - cut);
}

function unlessDamaged(decode) {
  try {
    return decode();
  } catch (error) {
    assert.equal(error.code, 'Failed');
    assert.match(error.message, /is damaged: /);
    return undefined;
  }
}

test('damaged bytes give a clear error or a well-formed result', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 3 });
  const isSafe = fc.property(anyBatch, edits, fc.nat(1), (batch, changes, cut) => {
    const layout = unlessDamaged(() =>
      decodeLayout(damage(encodeLayout(batch.layout), changes, cut)),
    );
    for (const field of layout?.fields ?? []) assert.ok(field.type in VALUES);

    const bytes = damage(encodeBatch(batch), changes, cut);
    const decoded = unlessDamaged(() => decodeBatch(bytes, batch.layout));
    for (const column of decoded?.columns ?? []) {
      assert.equal(column.length, decoded.length);
      if (column instanceof ValueColumn) assert.ok(!column.values.includes(undefined));
      if (column instanceof BytesColumn)
        assert.ok(column.ends.every((end) => end <= column.bytes.length));
    }
  });
  fc.assert(isSafe, { ...SEEDED, numRuns: 1000 });
});
