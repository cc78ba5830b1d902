import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { runKtr } from '../../support/run.js';
import { fieldTags, filesLeft, HERE } from '../../support/text-files.js';

const cell = fc.string({ unit: fc.constantFrom(...'aaab+- \t,;"é杭'), maxLength: 14 });
const TABLE = fc.sample(fc.tuple(fc.nat().map(String), cell, cell), { seed: 7, numRuns: 3000 });

for (const [separator, isForced] of [
  [',', false],
  [',', true],
  ['杭', false],
  ['\t', false],
]) {
  test(`text is written as a CSV library writes it: ${JSON.stringify({ separator, isForced })}`, async () => {
    const style = { enclosure: '"', fields: fieldTags('n:Integer:#', 'a', 'b') };
    const read = { type: 'CsvInput', filename: `${HERE}/in.csv`, separator: ',', ...style };
    const write = {
      type: 'TextFileOutput',
      ...style,
      separator,
      enclosure_forced: isForced,
      enclosure_fix_disabled: false,
      format: 'UNIX',
      file: { name: `${HERE}/out/copy` },
    };
    const steps = [
      { name: 'Read', ...read },
      { name: 'Write', ...write },
    ];
    const outcome = await runKtr({ steps }, { files: { 'in.csv': stringify(TABLE) } });
    const typed = TABLE.map(([n, ...texts]) => [Number(n), ...texts.map((text) => text || null)]);
    const expected = stringify(typed, { delimiter: separator, quoted_string: isForced });
    assert.deepEqual(filesLeft(outcome).copy.split('\n'), expected.split('\n'));
  });
}
