import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { runKtr } from '../../support/run.js';
import { fieldTags, filesLeft, HERE } from '../../support/text-files.js';

function read(content, { file, ...tags } = {}, settings = {}) {
  const step = {
    ...{ name: 'Read', type: 'TextFileInput', separator: ';', enclosure: '"', format: 'mixed' },
    file: { name: `${HERE}/in.txt`, ...file },
    fields: fieldTags('a', 'b'),
    ...tags,
  };
  return runKtr({ steps: [step] }, { files: { 'in.txt': content }, ...settings });
}

const span = (name, position, length) => [name, { position, length }];
const FIXED = { file: { type: 'Fixed' }, fields: fieldTags(span('a', 0, 2), span('b', 2, 2)) };
const PAGED = { layout_paged: true, nr_lines_per_page: 2, nr_lines_doc_header: 1 };

for (const [about, content, tags, rows] of [
  [
    'headers and footers',
    'h\n\nh\n1;2\nf\nf\n',
    { header: true, nr_headerlines: 2, footer: true, nr_footerlines: 2 },
    '1,2',
  ],
  ['wrapped lines', '1;\n2\n3;\n4\n5', { line_wrapped: true, nr_wraps: 1 }, '1,2 3,4 5,'],
  ['pages', 'doc\nh\n1\n2\nf\nh\n3\n', { ...PAGED, header: true, footer: true }, '1, 2, 3,'],
  ['empty lines that are kept', '1;2\r\n\r\n3;4\r\n', { noempty: false }, '1,2 , 3,4'],
  ['escapes', 'a\\;b;"c\\"d\\\\"', { escapechar: '\\' }, 'a;b,c"d\\'],
  ['a stray CR', '1\r1;2\n', {}, '11,2'],
  ['lines that end in CR', '1;2\r3;4\r', {}, '1,2 3,4'],
  ['an enclosure that is not closed', '"1;2\n3;4\n', {}, '"1,2 3,4'],
  ['a limit, which counts the header', 'h\n1\n2\n3\n', { header: true, limit: 3 }, '1, 2,'],
  ['positions in characters', '杭州ab\nx\n', FIXED, '杭州,ab x,'],
  [
    'positions in bytes',
    Buffer.from('\xba\xbcab', 'latin1'),
    { ...FIXED, length: 'Bytes', encoding: 'GBK' },
    '杭,ab',
  ],
]) {
  test(`reads ${about}`, async () => {
    const outcome = await read(content, tags);
    assert.equal(outcome.failure, undefined);
    assert.equal(outcome.rows('Read').join(' '), rows);
  });
}

test('a footer is dropped from a file of many batches', async () => {
  const lines = Array.from({ length: 9000 }, (_, index) => [String(index), 'x'.repeat(40)]);
  const outcome = await read(`${lines.map((line) => line.join(';')).join('\r\n')}\r\nend`, {
    footer: true,
  });
  assert.deepEqual(outcome.rows('Read'), lines);
});

for (const [content, tags, message, line] of [
  ['1;2\r\n3;4\n', { format: 'DOS' }, /does not end in CR LF/, 2],
  [
    'h\n\n1\nx\n',
    { header: true, fields: fieldTags('a:Number:0.0') },
    /"x" to Number with the mask "0.0"/,
    4,
  ],
  [
    gzipSync('1;2\n'.repeat(99)).subarray(0, 20),
    { file: { compression: 'GZip' } },
    /cannot read .*in\.txt: unexpected end/,
  ],
  ['1;2', { file: { compression: 'Zip' } }, /cannot unzip .*in\.txt/],
]) {
  test(`fails: ${message.source}`, async () => {
    const { failure } = await read(content, tags);
    assert.match(failure.cause, message);
    assert.match(failure.file, /in\.txt$/);
    if (line) assert.equal(failure.line, line);
  });
}

test('a bad file is skipped on request, with a warning', async () => {
  const outcome = await read('1;2', {
    file: { compression: 'GZip' },
    error_ignored: true,
    skip_bad_files: true,
  });
  assert.equal(outcome.failure, undefined);
  assert.match(outcome.log, /skipped a file: cannot read .*in\.txt/);
});

test('ignored errors are noted in error files', async () => {
  const tags = {
    file: { name: [`${HERE}/in.txt`, `${HERE}/no.txt`], file_required: [true, true] },
    fields: fieldTags('a:Integer'),
    ...{
      error_ignored: true,
      error_line_skipped: true,
      rownum: true,
      rownumByFile: true,
      rownum_field: 'nr',
    },
    ...{
      line_number_files_destination_directory: `${HERE}/out`,
      line_number_files_extension: 'line',
    },
    error_line_files_destination_directory: `${HERE}/out`,
  };
  const outcome = await read('1\nx\n3\n', tags, { options: { pinnedClock: 0 } });
  assert.equal(outcome.rows('Read').join(' '), '1,1 3,3');
  assert.deepEqual(filesLeft(outcome), {
    'in.txt.01011970-000000.line': '1\n',
    'no.txt.01011970-000000': 'This file does not exist\n',
  });
});
