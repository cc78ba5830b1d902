import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { runKtr } from '../../support/run.js';
import { fieldTags, HERE } from '../../support/text-files.js';

const CSV = {
  name: 'Read',
  type: 'CsvInput',
  filename: `${HERE}/in.csv`,
  separator: ',',
  enclosure: '"',
  header: true,
  newline_possible: false,
  fields: fieldTags('name', 'n:Integer:#'),
};

function read(content, tags, { after = [], rest, ...settings } = {}) {
  const steps = [{ ...CSV, ...tags }, ...after];
  return runKtr({ steps, ...rest }, { files: { 'in.csv': content }, ...settings });
}

const FIXED = {
  type: 'FixedInput',
  separator: undefined,
  enclosure: undefined,
  newline_possible: undefined,
};
Object.assign(FIXED, {
  line_feed: true,
  fields: fieldTags(['name', { width: 2 }], ['n:Integer:#', { width: 1 }]),
});

for (const [about, content, tags, rows] of [
  ['blank DOS lines', '\r\nname,n\r\n\r\na,1\r\n\r\n', {}, [['a', '1']]],
  [
    'short and long lines',
    'name,n\na\nb,2,"x\ny"\nc,3',
    {},
    [
      ['a', null],
      ['b', '2'],
      ['c', '3'],
    ],
  ],
  ['enclosures that are not doubled', 'name,n\n"a, "b" c",1', {}, [['a, "b" c', '1']]],
  ['spaces after an enclosure', 'name,n\n"a" ,1', {}, [['a', '1']]],
  [
    'an Integer past 2^53',
    'name,n\na,9007199254740993\nb,1',
    {},
    [
      ['a', '9007199254740993'],
      ['b', '1'],
    ],
  ],
  [
    'wide spaces to trim',
    'name\n\u3000 杭\u3000',
    { fields: fieldTags(['name', { trim_type: 'both' }]) },
    [['杭']],
  ],
  ['UTF-16 with a mark', Buffer.from('\ufeffname,n\né,1', 'utf16le'), {}, [['é', '1']]],
  [
    'gzip',
    gzipSync('name,n\na,1'),
    { type: 'ParallelGzipCsvInput', newline_possible: undefined },
    [['a', '1']],
  ],
  [
    'fixed widths in GBK',
    Buffer.from('abc\r\n\xba\xbc1\r\n\r\n', 'latin1'),
    { ...FIXED, encoding: 'GBK' },
    [['杭', '1']],
  ],
  [
    'fixed widths in parallel',
    '\ufeffabc\naa1\nbb2\ncc3',
    { ...FIXED, parallel: true, copies: 2, line_width: 3, file_type: 'UNIX' },
    [
      ['aa', '1'],
      ['bb', '2'],
      ['cc', '3'],
    ],
  ],
]) {
  test(`reads ${about}`, async () => {
    const outcome = await read(content, tags, { options: { strict: true, placement: 'single' } });
    assert.equal(outcome.failure, undefined);
    assert.deepEqual(outcome.rows('Read'), rows);
  });
}

for (const [content, tags, message] of [
  [Buffer.from('name,n\n\xe9,1', 'latin1'), {}, /bytes that are not UTF-8/],
  ['name;n\na;1', {}, /header has 1 of the step's 2 fields; is "," the separator/],
  ['n,name\n1,2', {}, /"name" in column 2, but it is read from column 1/],
  ['name,n\n"a"b,1', {}, /text follows a closing enclosure/],
  ['name,n\na\nb,1', { newline_possible: true }, /joins it to the next/],
  [
    'abc\naa12\n',
    { ...FIXED, lazy_conversion: true, fields: fieldTags(['a', { width: 3 }]) },
    /not 3 bytes long/,
  ],
]) {
  test(`warns, or fails if strict: ${message.source}`, async () => {
    const lenient = await read(content, tags);
    assert.equal(lenient.failure, undefined);
    assert.match(lenient.log, message);
    assert.match((await read(content, tags, { options: { strict: true } })).failure.cause, message);
  });
}

test('an enclosure that is never closed fails with its line', async () => {
  const { failure } = await read('name,n\na,1\n"b,2\nc,3\n');
  assert.match(failure.cause, /not closed/);
  assert.equal(failure.line, 3);
});

for (const lazy_conversion of [false, true]) {
  test(`a bad value names its file, line, field and mask (lazy: ${lazy_conversion})`, async () => {
    const after = [{ name: 'Write', type: 'TextFileOutput', file: { name: `${HERE}/out` } }];
    const content = `name,n\n"a\n""b""",1\n${'c,2\n'.repeat(5000)}d,x\n`;
    const { failure } = await read(content, { lazy_conversion }, { after, captureRows: 0 });
    assert.match(failure.file, /in\.csv$/);
    assert.deepEqual([failure.line, failure.field], [5004, 'n']);
    assert.match(failure.cause, /"x" to Integer with the mask "#"/);
  });
}

test('bad rows go down the error hop with their good values', async () => {
  const error = {
    source_step: 'Read',
    target_step: 'Bad',
    is_enabled: true,
    codes_valuename: 'code',
  };
  const settings = {
    after: [{ name: 'Bad', type: 'Dummy' }],
    rest: { step_error_handling: { error } },
  };
  const outcome = await read('name,n\na,x\nb,2', {}, settings);
  assert.deepEqual(outcome.rows('Read'), [['b', '2']]);
  assert.deepEqual(outcome.rows('Bad'), [['a', null, 'CSVINPUT001']]);
});
