import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { LIMITS } from '../dist/runner/limits.js';
import { call } from './support/jobs.js';
import { kjb, ktr } from './support/kettle-xml.js';
import { folderWith, samovar } from './support/run.js';

const many = (count, type) => Array.from({ length: count }, (_, i) => ({ name: `n${i}`, type }));

test('the manual states every limit, at its value', () => {
  const manual = fs.readFileSync(new URL('../docs/limits.md', import.meta.url), 'utf8');
  const rows = [...manual.matchAll(/^\| `(\w+)` +\| ([\d,]+)( MiB)? /gm)];
  const stated = rows.map(([, name, digits, unit]) => {
    return [name, Number(digits.replaceAll(',', '')) * (unit ? 2 ** 20 : 1)];
  });
  assert.deepEqual(Object.fromEntries(stated), LIMITS);
});

function chainOfJobs(length) {
  const links = Array.from({ length }, (_, i) => {
    return [i === 0 ? 'main.kjb' : `${i}.kjb`, kjb([call(`${i + 1}.kjb`)])];
  });
  return { ...Object.fromEntries(links), [`${length}.kjb`]: kjb([]) };
}

function oversizedFile() {
  const cwd = folderWith({ 'main.ktr': '' });
  fs.truncateSync(path.join(cwd, 'main.ktr'), LIMITS.fileBytes + 1);
  return cwd;
}

const DEPTH = LIMITS.xmlDepth + 2;
const NESTED = `<transformation>${'<a>'.repeat(DEPTH)}${'</a>'.repeat(DEPTH)}</transformation>`;
const COPIED = { name: 'Step', type: 'Dummy', copies: LIMITS.copiesOfStep + 1 };

for (const [limit, file, makeFolder] of [
  ['fileBytes', 'main.ktr', oversizedFile],
  ['xmlDepth', 'main.ktr', () => folderWith({ 'main.ktr': NESTED })],
  [
    'steps',
    'main.ktr',
    () => folderWith({ 'main.ktr': ktr({ steps: many(LIMITS.steps + 1, 'Dummy') }) }),
  ],
  ['entries', 'main.kjb', () => folderWith({ 'main.kjb': kjb(many(LIMITS.entries, 'SUCCESS')) })],
  ['copiesOfStep', 'main.ktr', () => folderWith({ 'main.ktr': ktr({ steps: [COPIED] }) })],
  ['nesting', 'main.kjb', () => folderWith(chainOfJobs(LIMITS.nesting + 2))],
]) {
  test(`past ${limit} the exit code is 7, and the file and the limit are named`, async () => {
    const { code, stderr } = await samovar(['run', file], { cwd: makeFolder() });
    assert.match(stderr, new RegExp(`\\.k(tr|jb)\\b.*\\b${LIMITS[limit]}\\b`));
    assert.equal(code, 7);
  });
}

test('an external entity is refused, and its file is not shown', async () => {
  const doctype = '<!DOCTYPE transformation [<!ENTITY other SYSTEM "other.txt">]>';
  const content = ktr({ steps: [{ name: 'ENTITY', type: 'Dummy' }] }).replace('ENTITY', '&other;');
  const cwd = folderWith({ 'main.ktr': doctype + content, 'other.txt': 'private words' });
  const { code, output } = await samovar(['run', 'main.ktr'], { cwd });
  assert.match(output, /main\.ktr.*DOCTYPE is refused/);
  assert.doesNotMatch(output, /private words/);
  assert.equal(code, 7);
});
