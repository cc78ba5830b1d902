import assert from 'node:assert/strict';
import { test } from 'node:test';
import { javaDoubles } from '../../dist/runner/steps/groups/java-random.js';
import { grid } from '../support/kettle-xml.js';
import { runKtr } from '../support/run.js';
import { linesOf, named, runStreams } from '../support/streams.js';

const STRICT = { options: { strict: true } };
const range = (length, make) => Array.from({ length }, (_, index) => make(index));
const pairs = (...rows) => ({ Rows: [['g', 'n:Integer'], rows] });

const groupBy = (types, tags) => ({
  type: 'GroupBy',
  group: named('g'),
  fields: {
    field: types.map((one, index) => {
      const [type, valuefield] = one.split(':');
      return { aggregate: `r${index}`, subject: 'n', type, valuefield };
    }),
  },
  ...tags,
});

for (const step of [
  groupBy([]),
  { type: 'Unique', fields: named('g') },
  { type: 'Denormaliser', key_field: 'n', group: named('g') },
  { type: 'AnalyticQuery', group: named('g') },
]) {
  test(`${step.type} takes groups in any order, but reports a key that comes back`, async () => {
    assert.equal((await linesOf(step, pairs(['b', 1], ['c', 1], ['a', 1]), STRICT)).length, 3);
    const scattered = pairs(['a', 1], ['b', 1], ['a', 1], ['b', 1]);
    const { log } = await runStreams(step, scattered);
    assert.deepEqual(log.match(/row \d: .* the key g="."/g), [
      'row 3: the input is not sorted: the key g="a"',
    ]);
    assert.equal((await runStreams(step, scattered, STRICT)).failure.row, 3);
  });
}

const AGGREGATES = {
  MEDIAN: 'a 2.5',
  'PERCENTILE:70': 'a 6.5',
  'PERCENTILE_NEAREST_RANK:70': 'a 3',
  STD_DEV_SAMPLE: `a ${Math.sqrt(50 / 3)}`,
  'Average (Mean)': 'a 4',
  CUM_SUM: 'a null',
  '-': 'a',
};

for (const [type, expected] of Object.entries(AGGREGATES)) {
  test(`GroupBy with the type ${type}`, async () => {
    const rows = pairs(['a', 1], ['a', 2], ['a', ''], ['a', 3], ['a', 10]);
    assert.deepEqual(await linesOf(groupBy([type]), rows), [expected]);
  });
}

test('a percentile out of range is named', async () => {
  const { failure } = await runStreams(groupBy(['PERCENTILE:150']), pairs(['a', 1]));
  assert.match(failure.cause, /the percentile is "150"/);
});

for (const type of ['GroupBy', 'MemoryGroupBy']) {
  test(`${type} of no rows gives a row only if it counts or is told to`, async () => {
    assert.deepEqual(await linesOf(groupBy(['SUM'], { type }), pairs()), []);
    assert.deepEqual(await linesOf(groupBy(['SUM', 'COUNT_ALL'], { type }), pairs()), [
      'null null 0',
    ]);
    const told = groupBy(['MAX'], { type, give_back_row: true });
    assert.deepEqual(await linesOf(told, pairs()), ['null null']);
  });

  test(`${type} names the row of text that it cannot add`, async () => {
    const Rows = [
      ['g', 'n'],
      [
        ['a', '1'],
        ['a', 'x'],
      ],
    ];
    const { failure } = await runStreams(groupBy(['SUM'], { type }), { Rows });
    assert.deepEqual([failure.row, failure.field], [2, 'n']);
  });
}

test('GroupBy with all rows carries a group that is too long for memory', async () => {
  const step = groupBy(['SUM', 'CUM_SUM'], {
    all_rows: true,
    add_linenr: true,
    linenr_fieldname: 'line',
  });
  const rows = [['a', 5], ...range(60_000, () => ['b', 2]), ['c', 7]];
  assert.deepEqual(await linesOf(step, { Rows: [['g', 'n:Integer'], rows] }), [
    'a 5 5 5 1',
    ...range(60_000, (i) => `b 2 120000 ${2 * i + 2} ${i + 1}`),
    'c 7 7 7 1',
  ]);
});

test("MemoryGroupBy gives groups in the order of Java's hash table", async () => {
  const rows = pairs(['c', 1], ['a', 1], ['b', 1], ['a', 2]);
  const lines = await linesOf(groupBy(['SUM'], { type: 'MemoryGroupBy' }), rows);
  assert.deepEqual(lines, ['a 3', 'b 1', 'c 1']);
});

test('AnalyticQuery looks across batches', async () => {
  const look = (type, valuefield) => ({ aggregate: type, subject: 'n', type, valuefield });
  const step = { type: 'AnalyticQuery', fields: { field: [look('LEAD', 5000), look('LAG', 2)] } };
  const lines = await linesOf(step, { Rows: [['n:Integer'], range(13_000, (n) => [n])] });
  const expected = range(
    13_000,
    (n) => `${n} ${n < 8000 ? n + 5000 : null} ${n < 2 ? null : n - 2}`,
  );
  assert.deepEqual(lines, expected);
});

test('Unique counts a run that spans batches', async () => {
  const step = { type: 'Unique', count_rows: true, count_field: 'rows', fields: named('g') };
  const rows = range(9001, (n) => [n < 9000 ? 'a' : 'b', n]);
  assert.deepEqual(await linesOf(step, pairs(...rows)), ['a 0 9000', 'b 9000 1']);
});

test('Denormaliser reads a date with the target format', async () => {
  const field = { field_name: 'v', key_value: 'born', target_name: 'born', target_type: 'Date' };
  const step = {
    type: 'Denormaliser',
    key_field: 'k',
    fields: { field: { ...field, target_format: 'dd.MM.yyyy' } },
  };
  const lines = await linesOf(step, { Rows: [['k', 'v'], [['born', '02.03.2001']]] });
  assert.deepEqual(lines, ['2001-03-02T00:00:00.000Z']);
});

test('Normaliser fills fields in the order of its lines, and says so', async () => {
  const line = (name, value, norm) => ({ name, value, norm });
  const field = [line('a', 'one', 'x'), line('b', 'one', 'y'), line('c', 'two', 'y')];
  const step = { type: 'Normaliser', typefield: 'type', fields: { field } };
  const streams = { Rows: [['id', 'a', 'b', 'c'], [[1, 'A', 'B', 'C']]] };
  assert.deepEqual(await linesOf(step, streams), ['1 one A B', '1 two C null']);
  assert.match((await runStreams(step, streams)).log, /"two" fill the new fields in order/);
  const mixed = { Rows: [['id', 'a', 'b:Integer', 'c:Integer'], [[1, 'A', 2, 3]]] };
  assert.deepEqual(await linesOf(step, mixed), ['1 one A 2', '1 two null 3']);
});

test('SampleRows warns of a part that Kettle ignores', async () => {
  const outcome = await runStreams(
    { type: 'SampleRows', linesrange: '1, 2' },
    pairs(['a', 1], ['b', 2]),
  );
  assert.deepEqual(outcome.rows('Step'), [['a', '1']]);
  assert.match(outcome.log, /" 2" is ignored/);
});

test("random numbers are Java's", () => {
  assert.equal(javaDoubles(42)(), 0.7275636800328681);
});

test('UnivariateStats finds the greatest of negative values', async () => {
  const univariate_stats = { source_field_name: 'n', mean: false, stdDev: false, percentile: 0.25 };
  const rows = pairs(['a', -3], ['a', -1], ['a', -2]);
  const outcome = await runStreams({ type: 'UnivariateStats', univariate_stats }, rows);
  assert.deepEqual(outcome.rows('Step'), [[3, -3, -1, -2, -3]]);
  assert.equal(outcome.fields('Step').at(-1).name, 'n(25th percentile)');
});

test('ClosureGenerator gives each ancestor with its distance, and names a loop', async () => {
  const step = {
    type: 'ClosureGenerator',
    parent_id_field: 'parent',
    child_id_field: 'child',
    distance_field: 'distance',
    is_root_zero: true,
  };
  const tree = (...rows) => ({ Rows: [['parent:Integer', 'child:Integer'], rows] });
  const lines = await linesOf(step, tree([2, 3], [0, 1], [1, 2]));
  assert.deepEqual(lines, ['1 1 0', '1 2 1', '2 2 0', '1 3 2', '2 3 1', '3 3 0']);
  const { failure } = await runStreams(step, tree([1, 2], [2, 1]));
  assert.match(failure.cause, /is its own ancestor/);
});

test('BlockingStep keeps the order of more rows than it holds in memory', async () => {
  const Rows = [['n:Integer'], range(60_000, (n) => [n])];
  const lines = await linesOf({ type: 'BlockingStep', pass_all_rows: true }, { Rows });
  assert.deepEqual(lines, range(60_000, String));
});

test('StepsMetrics passes over a missing step unless it is required', async () => {
  const metrics = (stepRequired) => ({
    type: 'StepsMetrics',
    steps: { step: [{ name: 'Rows' }, { name: 'Gone', stepRequired }] },
    steplineswrittentfield: 'written',
  });
  assert.deepEqual(await linesOf(metrics(false), pairs(['a', 1], ['b', 2])), ['2']);
  assert.match((await runStreams(metrics(true), pairs())).failure.cause, /"Gone"/);
});

test('BlockUntilStepsFinish refuses to wait for a step further down its own stream', async () => {
  const steps = [
    grid('Rows', ['a'], [['x']]),
    { name: 'Block', type: 'BlockUntilStepsFinish', steps: { step: { name: 'Last' } } },
    { name: 'Next', type: 'Dummy' },
    { name: 'Last', type: 'Dummy' },
  ];
  assert.match((await runKtr({ steps })).failure.cause, /cannot wait for "Last"/);
});
