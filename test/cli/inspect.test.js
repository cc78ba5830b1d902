import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { XMLValidator } from 'fast-xml-parser';
import { grid, ktr } from '../support/kettle-xml.js';
import { folderWith, samovar } from '../support/run.js';

const number = { name: 'Number', type: 'Sequence', valuename: 'id', use_counter: true };
const steps = [
  { name: 'Endless', type: 'RowGenerator', limit: '999999999999' },
  { ...number, start_at: 1, increment_by: 1, max_value: '999999999999' },
  { name: 'Odd', type: 'Dummy' },
  { name: 'Write', type: 'TextFileOutput', file: { name: 'written' } },
  { name: '<script>', type: 'Dummy', copies: 2 },
];
const hops = [
  ['Endless', 'Number'],
  ['Number', 'Odd'],
  ['Number', 'Write'],
  ['Write', '<script>'],
];
const cwd = folderWith({
  'main.ktr': ktr({ steps, hops }),
  'wide.ktr': ktr({
    steps: [
      grid(
        'Rows',
        ['城市', 'n:Integer'],
        [
          ['上海', 1],
          ['a\nb', null],
        ],
      ),
    ],
  }),
});
const run = (...words) => samovar(words, { cwd });

test('preview stops early, and deals rows as the whole transformation would', async () => {
  const { stdout } = await run('preview', 'main.ktr', '--step', 'odd', '--rows', '3');
  assert.equal(stdout, 'id\nInteger\n1\n3\n5\n');
  assert.deepEqual(fs.readdirSync(cwd), ['main.ktr', 'wide.ktr']);
});

test('preview refuses a step that would write, or skips it on request', async () => {
  const words = ['preview', 'main.ktr', '--step', 'Write', '--rows', '2'];
  const refused = await run(...words);
  assert.equal(refused.code, 9);
  assert.match(refused.stderr, /step "Write": TextFileOutput would write/);
  assert.equal((await run(...words, '--skip-writers')).stdout, 'id\nInteger\n2\n4\n');
  assert.deepEqual(fs.readdirSync(cwd), ['main.ktr', 'wide.ktr']);
});

test('preview aligns wide characters, and shows nulls and line breaks', async () => {
  const { stdout } = await run('preview', 'wide.ktr', '--step', 'Rows');
  assert.equal(stdout, '城市    n\nString  Integer\n上海    1\na\\x0ab  <null>\n');
});

test('plan says which steps share a pod, and why', async () => {
  const { stdout } = await run('plan', 'main.ktr');
  assert.match(stdout, /^Pod 1: Endless, Number, Odd, Write\n {2}because steps with one copy/);
  assert.match(stdout, /^Pod 3: <script> \(copy 1\)$/m);
  assert.match(stdout, /Write -> <script> \(copy 0\)/);
});

test('graph draws every step and hop, with names as text', async () => {
  const { stdout } = await run('graph', 'main.ktr');
  assert.equal(XMLValidator.validate(stdout), true);
  assert.match(stdout, />&lt;script&gt;</);
  assert.equal(stdout.match(/marker-end/g).length, hops.length);
});
