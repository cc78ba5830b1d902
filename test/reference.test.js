import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { referencePages } from '../scripts/step-reference.js';

test('the reference of steps and entries is current', async () => {
  for (const [file, text] of await referencePages()) {
    assert.ok(fs.readFileSync(file, 'utf8') === text, `${file} is stale: run npm run docs`);
  }
});
