import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planOf } from './engine.js';

const dummy = (name, copies = 1) => ({ name, type: 'Dummy', copies });
const nameOf = (plan, id) => `${plan.copies[id].step}${plan.copies[id].number}`;
const fragmentsOf = (plan) =>
  plan.fragments.map(({ copies }) => copies.map((id) => nameOf(plan, id)).join(' '));
const rowsetsOf = (plan, keep = () => true) =>
  plan.rowsets
    .filter(keep)
    .map(({ writer, reader }) => `${nameOf(plan, writer)}>${nameOf(plan, reader)}`);

const CHAIN = { steps: [dummy('a'), dummy('b', 2), dummy('c', 2), dummy('d')] };

for (const [placement, fragments] of [
  ['single', ['a0 b0 b1 c0 c1 d0']],
  ['auto', ['a0 d0', 'b0 c0', 'b1 c1']],
  ['per-step', ['a0', 'b0', 'b1', 'c0', 'c1', 'd0']],
]) {
  test(`the placement ${placement} cuts a chain with copies`, async () => {
    assert.deepEqual(fragmentsOf(await planOf(CHAIN, placement)), fragments);
  });
}

test('equal numbers of copies pair up, and others are joined each to each', async () => {
  const plan = await planOf({ steps: [dummy('a', 2), dummy('b', 2), dummy('c', 3)] }, 'single');
  const expected = 'a0>b0 a1>b1 b0>c0 b0>c1 b0>c2 b1>c0 b1>c1 b1>c2';
  assert.equal(rowsetsOf(plan).join(' '), expected);
});

test('steps with an affinity in common share a fragment, and the plan says why', async () => {
  const types = { Sharer: { affinity: () => ['a counter'] } };
  const steps = [{ name: 'a', type: 'Sharer' }, dummy('b'), { name: 'c', type: 'Sharer' }];
  const plan = await planOf({ steps }, 'per-step', types);
  assert.deepEqual(fragmentsOf(plan), ['a0 c0', 'b0']);
  assert.deepEqual(plan.fragments[0].reasons, ['they share a counter']);
});

test('only the rowsets between a split and its rejoining may spill', async () => {
  const hops = ['ab', 'bc', 'bd', 'cd', 'de', 'bf'].map((ends) => [...ends]);
  const plan = await planOf({ steps: [...'abcdef'].map((name) => dummy(name)), hops }, 'single');
  assert.deepEqual(
    rowsetsOf(plan, (rowset) => rowset.spills),
    ['b0>c0', 'b0>d0', 'c0>d0'],
  );
});

test('hops that loop are refused', async () => {
  const loop = {
    steps: [dummy('a'), dummy('b')],
    hops: [
      ['a', 'b'],
      ['b', 'a'],
    ],
  };
  await assert.rejects(planOf(loop, 'auto'), {
    code: 'CannotLoad',
    message: 'its hops form a loop',
  });
});

test('a number of copies past the limit is refused', async () => {
  await assert.rejects(planOf({ steps: [dummy('a', 257)] }, 'auto'), /must be 1 to 256/);
});
