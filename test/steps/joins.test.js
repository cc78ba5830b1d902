import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid } from '../support/kettle-xml.js';
import { runKtr } from '../support/run.js';
import { csvInput, csvOf, linesOf, named, runStreams } from '../support/streams.js';

const STRICT = { options: { strict: true } };
const keysOf = (name, ...values) => [[`${name}:Integer`], values.map((value) => [value])];
const range = (length, make) => Array.from({ length }, (_, index) => make(index));

const mergeJoin = (type) => ({
  type: 'MergeJoin',
  join_type: type,
  step1: 'A',
  step2: 'B',
  keys_1: { key: 'a' },
  keys_2: { key: 'b' },
});
const multiway = (type) => ({
  type: 'MultiwayMergeJoin',
  join_type: type,
  number_input: 2,
  step0: 'A',
  step1: 'B',
  keys: { key: ['a', 'b'] },
});
const mergeRows = { type: 'MergeRows', reference: 'A', compare: 'B', flag_field: 'flag' };
const lookup = (value) => ({
  type: 'StreamLookup',
  from: 'B',
  lookup: { key: { name: 'a', field: 'b' }, value },
});

const NEEDING_ORDER = {
  MergeJoin: [mergeJoin('INNER'), 'b'],
  MultiwayMergeJoin: [multiway('INNER'), 'b'],
  MergeRows: [{ ...mergeRows, keys: { key: 'a' } }, 'a'],
  SortedMerge: [{ type: 'SortedMerge', fields: { field: { name: 'a', ascending: true } } }, 'a'],
};

for (const [name, [step, key]] of Object.entries(NEEDING_ORDER)) {
  test(`${name} warns once of unsorted input, and fails on it when strict`, async () => {
    const streams = { A: keysOf('a', 1), B: keysOf(key, 2, 5, 3, 1) };
    const { log, failure } = await runStreams(step, streams);
    assert.equal(failure, undefined);
    assert.equal(log.match(/not sorted/g).length, 1);
    assert.match(log, /step "Step", row 3: .* the key .="3" follows .="5"/);
    assert.equal((await runStreams(step, streams, STRICT)).failure.row, 3);
  });
}

test('text that is joined to Integers must be sorted as Integers', async () => {
  const streams = { A: keysOf('a', 9, 10), B: [['b'], [['10'], ['9']]] };
  const { failure } = await runStreams(mergeJoin('INNER'), streams, STRICT);
  assert.match(failure.cause, /"B" are not sorted: the key b="9" follows b="10"/);
});

test('a missing key names its stream', async () => {
  const { failure } = await runStreams(mergeJoin('INNER'), {
    A: keysOf('a', 1),
    B: keysOf('x', 1),
  });
  assert.equal(failure.field, 'b');
  assert.match(failure.cause, /from "B"/);
});

test('an unknown join type is refused', async () => {
  await assert.rejects(
    runStreams(mergeJoin('SIDEWAYS'), { A: keysOf('a'), B: keysOf('b') }),
    /SIDEWAYS/,
  );
});

for (const join of [mergeJoin, multiway]) {
  test(`${join('').type} pairs groups that span batches`, async () => {
    const A = keysOf('a', 0, 1, 1, 3);
    const B = keysOf('b', ...range(9000, () => 1), 2);
    const lines = await linesOf(join('FULL OUTER'), { A, B }, STRICT);
    assert.deepEqual(lines, ['0 null', ...range(18_000, () => '1 1'), 'null 2', '3 null']);
  });
}

test('MergeRows refuses streams of different layouts', async () => {
  const { failure } = await runStreams(mergeRows, { A: keysOf('a', 1), B: [['a'], [['1']]] });
  assert.match(failure.cause, /field 1 is Integer "a" from "A" and String "a" from "B"/);
});

test('MergeRows with an empty side flags all of the other', async () => {
  const step = { ...mergeRows, keys: { key: 'a' } };
  assert.deepEqual(await linesOf(step, { A: keysOf('a'), B: keysOf('a', 1) }), ['1 new']);
  assert.deepEqual(await linesOf(step, { A: keysOf('a', 1), B: keysOf('a') }), ['1 deleted']);
});

test('StreamLookup finds keys of several fields in text that is never decoded', async () => {
  const table = range(3000, (i) => [`k${i % 1000}`, Math.floor(i / 1000) * 5_000_000, `v${i}`]);
  const main = range(6000, (i) => [`k${i % 1500}`, (i % 4) * 5_000_000]);
  const key = ['k', 'n'].map((name) => ({ name, field: name }));
  const step = {
    name: 'Step',
    ...lookup(),
    lookup: { key, value: { name: 'v', default: 'none' } },
  };
  const fields = ['k:String', 'n:Integer', 'v:String'];
  const outcome = await runKtr(
    {
      steps: [csvInput('A', fields.slice(0, 2)), csvInput('B', fields), step],
      hops: [
        ['A', 'Step'],
        ['B', 'Step'],
      ],
    },
    { files: { 'A.csv': csvOf(main), 'B.csv': csvOf(table) } },
  );
  const values = new Map(table.map(([k, n, v]) => [`${k} ${n}`, v]));
  assert.deepEqual(
    outcome.rows('Step').map((row) => row[2]),
    main.map(([k, n]) => values.get(`${k} ${n}`) ?? 'none'),
  );
});

test('StreamLookup reads a default as the type of its field', async () => {
  const step = lookup({ name: 'b', default: '-1', type: 'String' });
  assert.deepEqual(await linesOf(step, { A: keysOf('a', 1, 2), B: keysOf('b', 2) }), [
    '1 -1',
    '2 2',
  ]);
});

test('StreamLookup names the row of a key that it cannot convert', async () => {
  const streams = { A: [['a'], [['1'], ['x']]], B: keysOf('b', 1) };
  const { failure } = await runStreams(lookup({ name: 'b' }), streams);
  assert.deepEqual([failure.row, failure.field], [2, 'a']);
});

test('JoinRows swaps its main stream with the first, and the last changes fastest', async () => {
  const streams = { A: keysOf('a', 1, 2), B: keysOf('b', 3), C: keysOf('c', 4, 5) };
  const lines = await linesOf({ type: 'JoinRows', main: 'C' }, streams);
  assert.deepEqual(lines, ['4 3 1', '4 3 2', '5 3 1', '5 3 2']);
});

test('JoinRows keeps its order with a side longer than a batch', async () => {
  const streams = { A: keysOf('a', 1, 2), B: keysOf('b', ...range(5000, (i) => i)) };
  const expected = [1, 2].flatMap((a) => range(5000, (b) => `${a} ${b}`));
  assert.deepEqual(await linesOf({ type: 'JoinRows' }, streams), expected);
});

test('JoinRows passes its layout on when it has no rows', async () => {
  const steps = [
    grid('A', ...keysOf('a', 1)),
    grid('B', ...keysOf('b')),
    { name: 'Join', type: 'JoinRows' },
    { name: 'Empty', type: 'DetectEmptyStream' },
  ];
  const outcome = await runKtr({
    steps,
    hops: [
      ['A', 'Join'],
      ['B', 'Join'],
      ['Join', 'Empty'],
    ],
  });
  assert.deepEqual(outcome.rows('Empty'), [[null, null]]);
});

test('PrioritizeStreams names a listed step that has no hop to it', async () => {
  const step = { type: 'PrioritizeStreams', steps: { step: named('A', 'Gone').field } };
  assert.match((await runStreams(step, { A: keysOf('a', 1) })).failure.cause, /"Gone"/);
});

test('FuzzyMatch lists all values within its limits, or scores the closest', async () => {
  const streams = { A: [['a'], [['CAT']]], B: [['b'], [['cart'], ['dog'], ['cat']]] };
  const step = {
    type: 'FuzzyMatch',
    from: 'B',
    lookupfield: 'b',
    mainstreamfield: 'a',
    outputmatchfield: 'match',
    outputvaluefield: 'score',
    maximalValue: 1,
  };
  assert.deepEqual(await linesOf({ ...step, separator: ';' }, streams), ['CAT cart;cat']);
  const closest = { ...step, algorithm: 'needlemanwunsch', closervalue: true, minimalValue: 1 };
  assert.deepEqual(await linesOf(closest, streams), ['CAT cart 1']);
});
