import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { SpillFile } from '../../dist/runner/files/spill-file.js';
import { Batch } from '../../dist/runner/rows/batch.js';
import { NumberColumn } from '../../dist/runner/rows/column.js';
import { Layout } from '../../dist/runner/rows/layout.js';
import { KeyFields } from '../../dist/runner/steps/groups/keys/key-fields.js';
import { sortedOrder } from '../../dist/runner/steps/groups/sort/order.js';
import { Sorter } from '../../dist/runner/steps/groups/sort/sorter.js';
import { compileComparison } from '../../dist/runner/values/comparison.js';
import { createField } from '../../dist/runner/values/types.js';
import { runKtr } from '../support/run.js';
import { csvInput, csvOf, linesOf, runStreams } from '../support/streams.js';

const sort = (keys, tags) => ({
  name: 'Step',
  type: 'SortRows',
  fields: { field: keys.map((key) => ({ ascending: true, ...key })) },
  ...tags,
});

const compare = (a, b) => Number(a > b) - Number(a < b);

const MANY = Array.from({ length: 30_000 }, (_, id) => [
  `k${(id * 7919) % 701}${id % 11 === 0 ? '-a-key-that-is-too-long-to-be-cached' : ''}`,
  ((id * 31) % 17) - 8.5,
  id,
  id % 5 === 0 ? '' : `note ${id}`,
]);

async function sortMany(step, { memory, lazy = false }) {
  const fields = ['key:String', 'amount:Number', 'id:Integer', 'note:String'];
  const steps = [csvInput('rows', fields, { lazy_conversion: lazy, buffer_size: 2000 }), step];
  const parameters = { parameter: { name: 'SAMOVAR_SORT_MEMORY_MB', default_value: memory } };
  const files = { 'rows.csv': csvOf(MANY) };
  return runKtr({ steps, info: { parameters } }, { files });
}

for (const [how, settings] of Object.entries({
  'in memory': { memory: 100 },
  'with lazy fields': { memory: 100, lazy: true },
  'with ten times its memory': { memory: 0.25 },
  'with lazy fields on disk': { memory: 0.25, lazy: true },
})) {
  test(`a sort ${how} is stable and keeps every cell with its row`, async () => {
    const keys = [{ name: 'key' }, { name: 'amount', ascending: false }];
    const outcome = await sortMany(sort(keys), settings);
    const expected = MANY.toSorted((a, b) => compare(a[0], b[0]) || b[1] - a[1]);
    assert.deepEqual(
      outcome.rows('Step'),
      expected.map(([key, amount, id, note]) => [key, amount, String(id), note || null]),
    );
  });
}

test('more runs than one merge takes are merged in passes', async () => {
  const rows = Array.from({ length: 150 }, (_, id) => [(id * 37) % 10, id]);
  const layout = new Layout([createField('key', 'Integer'), createField('id', 'Integer')]);
  const key = KeyFields.named(layout, ['key']);
  const sorter = new Sorter(layout, key, { bytes: 1 }, () => SpillFile.create());
  for (const row of rows) await sorter.add(Batch.fromRows(layout, [row]));
  const sorted = [];
  for await (const batch of sorter.drain()) sorted.push(...batch.rows());
  assert.deepEqual(
    sorted,
    rows.toSorted((a, b) => a[0] - b[0]),
  );
});

test('unique rows are the first of each key, across spilled runs', async () => {
  const outcome = await sortMany(sort([{ name: 'amount' }], { unique_rows: true }), {
    memory: 0.25,
  });
  const ids = outcome.rows('Step').map((row) => Number(row[2]));
  assert.deepEqual(
    ids,
    MANY.slice(0, 17)
      .toSorted((a, b) => a[1] - b[1])
      .map((row) => row[2]),
  );
});

test('a memory setting that is no number is named', async () => {
  const { failure } = await sortMany(sort([{ name: 'key' }]), { memory: 'lots' });
  assert.match(failure.cause, /SAMOVAR_SORT_MEMORY_MB is "lots"/);
});

test('ranked numbers come in the order of the comparison', () => {
  const value = fc.option(fc.oneof(fc.double(), fc.integer({ min: -3, max: 3 }), fc.constant(-0)));
  const property = fc.property(fc.array(value), fc.boolean(), (values, descending) => {
    const field = createField('n', 'Number', { descending });
    const column = new NumberColumn(
      Float64Array.from(values, (one) => one ?? 0),
      Uint8Array.from(values, (one) => Number(one === null)),
    );
    const order = compileComparison(field);
    const expected = [...values.keys()].sort((a, b) => order(values[a], values[b]));
    assert.deepEqual([...sortedOrder([field], [column], values.length)], expected);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('Integers past 2^53 sort among small ones', async () => {
  const rows = [['9007199254740993'], ['1'], [''], ['9007199254740992']];
  assert.deepEqual(await linesOf(sort([{ name: 'n' }]), { Rows: [['n:Integer'], rows] }), [
    'null',
    '1',
    '9007199254740992',
    '9007199254740993',
  ]);
});

test('a tertiary collator tells accents and case apart', async () => {
  const key = { name: 'word', collator_enabled: true, collator_strength: 2 };
  const Rows = [['word'], [['Zoo'], ['Éclair'], ['zoo'], ['eclair']]];
  assert.deepEqual(await linesOf(sort([key]), { Rows }), ['eclair', 'Éclair', 'zoo', 'Zoo']);
});

test('a missing key is an error only if a row comes', async () => {
  const step = sort([{ name: 'nope' }]);
  assert.equal((await runStreams(step, { Rows: [['a'], [['x']]] })).failure.field, 'nope');
  assert.deepEqual(await linesOf(step, { Rows: [['a'], []] }), []);
});
