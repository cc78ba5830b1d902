import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { FUNCTIONS } from '../../dist/runner/scripting/formula/compile.js';
import { createLibrary } from '../../dist/runner/scripting/java/library.js';

const page = fs.readFileSync(new URL('../../docs/scripts.md', import.meta.url), 'utf8');

test('the page on scripts lists exactly the Java classes', () => {
  const listed = [...page.matchAll(/^- `((?:java|org)[\w.]+)`: (.+)$/gm)].flatMap(
    ([, from, names]) => names.split(', ').map((name) => `${from}.${name}`),
  );
  assert.deepEqual(listed.sort(), [...createLibrary({ options: {} }).keys()].sort());
});

test('the page on scripts lists exactly the formula functions', () => {
  const lines = [...page.matchAll(/^- (?:Logic|Numbers|Text|Dates): (.+)$/gm)];
  const listed = lines.flatMap(([, names]) => names.split(', '));
  assert.deepEqual(listed.sort(), Object.keys(FUNCTIONS).sort());
});
