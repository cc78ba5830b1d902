// A file of this size is scanned on a second thread, where there is a second core.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LEAST_BYTES } from '../../../dist/runner/steps/text/read/read-ahead.js';
import { runKtr } from '../../support/run.js';
import { fieldTags, filesLeft, HERE } from '../../support/text-files.js';

const ROWS = 90_000;
const FILLER = 'é'.repeat(Math.ceil(LEAST_BYTES / ROWS / 2));
const LINES = Array.from({ length: ROWS }, (_, i) => `${i + 1},"${FILLER},\n""${i}"""\n`);
const STYLE = { separator: ',', enclosure: '"', fields: fieldTags('n:Integer:#', 'text') };
const STEPS = [
  { name: 'Read', type: 'CsvInput', filename: `${HERE}/in.csv`, ...STYLE },
  {
    name: 'Write',
    type: 'TextFileOutput',
    ...STYLE,
    enclosure_fix_disabled: false,
    format: 'UNIX',
    file: { name: `${HERE}/out/copy` },
  },
];

function copy(lines, settings) {
  const files = { 'in.csv': lines.join('') };
  return runKtr({ steps: STEPS }, { files, captureRows: 0, ...settings });
}

test('a large file is read whole and in order', async () => {
  const outcome = await copy(LINES);
  assert.equal(outcome.failure, undefined);
  assert.ok(filesLeft(outcome).copy === LINES.join(''));
});

test('a bad value late in a large file is named by its line', async () => {
  const outcome = await copy(LINES.with(ROWS - 2, 'many,x\n'));
  assert.deepEqual([outcome.failure.line, outcome.failure.field], [2 * ROWS - 3, 'n']);
  assert.deepEqual(filesLeft(outcome), {});
});

test('doubts and faults in a large file are told', async () => {
  const doubtful = await copy([...LINES, '1,"a"b\n', '2,"open\n']);
  assert.match(doubtful.log, new RegExp(`in.csv:${2 * ROWS + 1}: text follows a closing`));
  assert.match(doubtful.failure.cause, /is not closed/);
  assert.equal(doubtful.failure.line, 2 * ROWS + 2);
});
