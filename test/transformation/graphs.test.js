import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { test } from 'node:test';
import fc from 'fast-check';
import { runEngine } from './engine.js';

const anyNode = fc.record({
  type: fc.constantFrom('Dummy', 'Hoard', 'InfoFirst', 'InfoFirst', 'Zip', 'Count', 'Deaf', 'Wait'),
  inputs: fc.array(fc.nat(), { minLength: 1, maxLength: 3 }),
  copies: fc.constantFrom(1, 1, 1, 2, 3),
  rows: fc.constantFrom(0, 1, 40, 40),
  deals: fc.boolean(),
});

function stepOf({ type, copies, rows }, i, inputs) {
  const step = { name: `s${i}`, type, copies };
  if (type === 'Count') return { ...step, first: i * 1000, rows };
  if (type === 'InfoFirst') return { ...step, info: inputs[0] };
  if (type !== 'Wait') return step;
  return { ...step, type: 'BlockUntilStepsFinish', steps: { step: { name: `s${i - 1}` } } };
}

/** Hops lead from earlier steps to later ones, so streams split and rejoin but never loop. */
function graphOf(nodes) {
  const hops = [];
  const steps = [{ type: 'Count', copies: 1, rows: 40 }, ...nodes].map((node, i) => {
    const inputs = node.type === 'Count' ? [] : [...new Set(node.inputs.map((n) => `s${n % i}`))];
    hops.push(...inputs.map((from) => [from, `s${i}`]));
    return stepOf(node, i, inputs);
  });
  for (const [i, step] of steps.entries()) {
    // Only a source has a fixed order of rows, and so deals the same ones to each of many targets.
    const hasOneTarget = hops.filter(([from]) => from === step.name).length === 1;
    step.distribute = (nodes[i - 1]?.deals ?? false) && (hasOneTarget || step.type === 'Count');
  }
  return { steps, hops };
}

async function rowsOfEveryStep(graph, rowsetSize, placement) {
  // A deadlock leaves the run waiting, and this ends it with a failure.
  const signal = AbortSignal.timeout(60_000);
  setMaxListeners(0, signal);
  const outcome = await runEngine(
    { ...graph, info: { size_rowset: rowsetSize } },
    { placement, signal },
  );
  assert.equal(outcome.failure, undefined);
  return graph.steps.map(({ name }) => outcome.rows(name).flat().sort());
}

test('no graph deadlocks, and every placement gives the same rows', async () => {
  const anyGraph = fc.array(anyNode, { minLength: 2, maxLength: 6, size: 'max' }).map(graphOf);
  const agree = fc.asyncProperty(anyGraph, fc.constantFrom(1, 2, 7), async (graph, rowsetSize) => {
    const expected = await rowsOfEveryStep(graph, 1_000_000, 'single');
    for (const placement of ['single', 'auto', 'per-step']) {
      assert.deepEqual(await rowsOfEveryStep(graph, rowsetSize, placement), expected);
    }
  });
  await fc.assert(agree, { seed: 1, numRuns: 60, endOnFailure: true });
});
