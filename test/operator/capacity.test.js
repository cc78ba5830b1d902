import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Capacity, usageOf } from '../../dist/operator/controllers/etljob/capacity.js';
import { retryDelay } from '../../dist/operator/controllers/etljob/policy.js';

const NOTHING = { runs: 0, pods: 0 };
const RUN = { runs: 1, pods: 0 };
const POD = { runs: 0, pods: 1 };

function capacityOf(limits) {
  const woken = [];
  return [
    new Capacity({ runs: Infinity, pods: Infinity, ...limits }, (key) => woken.push(key)),
    woken,
  ];
}

test('a place that comes free wakes the run that has waited longest', () => {
  const [capacity, woken] = capacityOf({ runs: 1 });
  assert.ok(capacity.take('a', NOTHING, RUN));
  for (const key of ['b', 'c']) {
    assert.ok(!capacity.take(key, NOTHING, RUN));
    capacity.record(key, NOTHING, RUN);
  }
  assert.deepEqual(woken, []);
  capacity.record('a');
  assert.deepEqual(woken, ['b']);
});

test("single pods give way to a transformation's, which are admitted all at once", () => {
  const [capacity, woken] = capacityOf({ pods: 3 });
  const group = { runs: 0, pods: 3, isGroup: true };
  assert.ok(capacity.take('single', RUN, POD));
  assert.ok(!capacity.take('wide', RUN, group));
  capacity.record('wide', RUN, group);
  assert.ok(!capacity.take('late', RUN, POD));
  capacity.record('single');
  assert.deepEqual(woken, ['wide']);
  assert.ok(capacity.take('wide', RUN, group));
});

test('a pod that waits for its fragments holds no place', () => {
  const podsOf = (attempt) =>
    usageOf({ run: { attempts: [{ startedAt: 'then', ...attempt }] } }).pods;
  assert.deepEqual(
    [{}, { fragments: 4 }, { fragments: 4, fragmentsStartedAt: 'now' }].map(podsOf),
    [1, 0, 4],
  );
});

test('the back-off doubles up to its ceiling, and ends at the limit', () => {
  const policy = { limit: 3, backoffSeconds: 10, maxBackoffSeconds: 30, when: 'Lost' };
  const delays = [0, 1, 2, 3].map((retries) => retryDelay(policy, retries, 'PodLost'));
  assert.deepEqual(delays, [10_000, 20_000, 30_000, undefined]);
  assert.equal(retryDelay(policy, 0, 'EntryFailed'), undefined);
});
