import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid } from '../support/kettle-xml.js';
import { runKtr } from '../support/run.js';
import { calculations, javaScript } from './support.js';

// Each replaces a field before it fails, and the rejected row must not show that.
const STEPS = [
  calculations('Formula', ['[n] - 1', 'Integer', 'n'], ['6 / [n]', 'Integer']),
  calculations('Janino', ['n - 1', 'Integer', 'n'], ['6 / n', 'Integer']),
  javaScript('row[0] = n - 1; var share = n == 1 ? "none" : 6 / (n - 1);', ['share:Integer']),
];

for (const step of STEPS) {
  test(`${step.type} sends a row that fails to the error hop, unchanged`, async () => {
    const ends = ['Good', 'Bad'].map((name) => ({ name, type: 'Dummy' }));
    const outcome = await runKtr({
      steps: [grid('Rows', ['n:Integer'], [[3], [1], [4]]), { name: 'Step', ...step }, ...ends],
      hops: [
        ['Rows', 'Step'],
        ['Step', 'Good'],
        ['Step', 'Bad'],
      ],
      step_error_handling: { error: { source_step: 'Step', target_step: 'Bad', is_enabled: true } },
    });
    assert.deepEqual(outcome.rows('Good'), [
      ['2', '3'],
      ['3', '2'],
    ]);
    assert.deepEqual(outcome.rows('Bad'), [['1']]);
  });
}
