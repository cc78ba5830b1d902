import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid } from '../support/kettle-xml.js';
import { runKtr } from '../support/run.js';

const steps = [
  grid('Rows', ['id:Integer'], [[1], [2], [3]]),
  { name: 'Spread', type: 'Dummy', copies: 2 },
  { name: 'End', type: 'Dummy' },
];

for (const placement of ['single', 'per-step']) {
  const run = (minRows) =>
    runKtr({ steps }, { options: { placement, guards: [{ step: 'spread', minRows }] } });

  test(`a guard counts the rows of all copies (${placement})`, async () => {
    assert.equal((await run(3)).failure, undefined);
  });

  test(`too few rows fail the run before the next step ends (${placement})`, async () => {
    const outcome = await run(4);
    assert.equal(outcome.failure.step, 'Spread');
    assert.match(outcome.failure.cause, /wrote 3 rows, and its guard asks for at least 4/);
    assert.equal(outcome.metrics('End').done, false);
  });
}
