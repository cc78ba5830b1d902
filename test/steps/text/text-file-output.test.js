import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { grid } from '../../support/kettle-xml.js';
import { runKtr } from '../../support/run.js';
import { fieldTags, filesLeft, HERE } from '../../support/text-files.js';

const ROWS = grid(
  'Rows',
  ['s', 'n:Number:0.00'],
  [
    ['a;"b"', '1'],
    ['é', ''],
    ['', '2.5'],
  ],
);

function output({ file, ...tags } = {}, name = 'Write') {
  const style = { separator: ';', enclosure: '"', enclosure_fix_disabled: false, format: 'UNIX' };
  return {
    name,
    type: 'TextFileOutput',
    ...style,
    file: { name: `${HERE}/out/a`, ...file },
    ...tags,
  };
}

const ONLY_N = { fields: fieldTags(['n:Number:0', { nullif: '-' }]) };
const OLD = { files: { 'out/a': 'old\n' } };

for (const [about, tags, files] of [
  ['enclosures where needed', {}, { a: '"a;""b""";1.00\né;\n;2.50\n' }],
  [
    'forced enclosures',
    { enclosure_forced: true, header: true },
    { a: '"s";n\n"a;""b""";1.00\n"é";\n;2.50\n' },
  ],
  ['a fast dump', { enclosure: '', file: { fast_dump: true } }, { a: 'a;"b";1.0\né;\n;2.5\n' }],
  [
    'parts with footers',
    { ...ONLY_N, footer: true, file: { splitevery: 3 } },
    { a_0: '1\n-\nn\n', a_1: '2\nn\n' },
  ],
  [
    'a name with date, time and copy',
    { ...ONLY_N, file: { add_date: true, add_time: true, split: true, extention: 'txt' } },
    { 'a_19700101_000000_0.txt': '1\n-\n2\n' },
  ],
  [
    'a name with a mask',
    { ...ONLY_N, file: { SpecifyFormat: true, date_time_format: '-yy' } },
    { 'a-70': '1\n-\n2\n' },
  ],
]) {
  test(`writes ${about}`, async () => {
    const outcome = await runKtr({ steps: [ROWS, output(tags)] }, { options: { pinnedClock: 0 } });
    assert.deepEqual(filesLeft(outcome), files);
  });
}

test('text that was never decoded is enclosed alike', async () => {
  const source = {
    name: 'Read',
    type: 'CsvInput',
    filename: `${HERE}/in`,
    separator: ',',
    fields: fieldTags('s'),
  };
  const steps = [source, output({ enclosure_forced: true })];
  const outcome = await runKtr({ steps }, { files: { in: 'é;\nb"\n' } });
  assert.deepEqual(filesLeft(outcome), { a: '"é;"\n"b"""\n' });
});

test('a field names the files, and each gets one header', async () => {
  const rows = grid(
    'Rows',
    ['to', 'n'],
    ['a', 'b', 'a'].map((name, n) => [`${HERE}/out/${name}`, n]),
  );
  const tags = { fileNameInField: true, fileNameField: 'to', header: true, fields: fieldTags('n') };
  assert.deepEqual(filesLeft(await runKtr({ steps: [rows, output(tags)] })), {
    a: 'n\n0\n2\n',
    b: 'n\n1\n',
  });
});

test('UTF-16 has one byte order mark', async () => {
  const outcome = await runKtr({
    steps: [ROWS, output({ ...ONLY_N, encoding: 'UTF-16', endedLine: '.' })],
  });
  assert.deepEqual(filesLeft(outcome, 'out', 'hex'), { a: 'feff0031000a002d000a0032000a002e' });
});

test('appending to gzip gives a file that unpacks whole', async () => {
  const outcome = await runKtr({
    steps: [ROWS, output({ ...ONLY_N, compression: 'GZip', file: { append: true } })],
  });
  assert.equal(String(gunzipSync(filesLeft(outcome, 'out', null)['a.gz'])), '1\n-\n2\n');
});

test('a failed run leaves the old file, and nothing else', async () => {
  const wait = { name: 'Bad', type: 'CsvInput', filename_field: 's', separator: ',' };
  const hops = [
    ['Rows', 'Write'],
    ['Rows', 'Bad'],
  ];
  const outcome = await runKtr(
    { steps: [{ ...ROWS, distribute: false }, output(), wait], hops },
    OLD,
  );
  assert.equal(outcome.failure.step, 'Bad');
  assert.deepEqual(filesLeft(outcome), { a: 'old\n' });
});

test('a later step appends to the file that an earlier one replaced', async () => {
  const sort = {
    name: 'Sort',
    type: 'SortRows',
    fields: { field: { name: 'n', ascending: true } },
  };
  const steps = [
    ROWS,
    output(ONLY_N),
    sort,
    output({ ...ONLY_N, file: { append: true } }, 'Append'),
  ];
  assert.deepEqual(filesLeft(await runKtr({ steps }, OLD)), { a: '1\n-\n2\n-\n1\n2\n' });
});

test('a step with no rows does not empty the file that another wrote', async () => {
  const steps = [ROWS, output(ONLY_N), grid('None', ['n'], []), output(ONLY_N, 'Empty')];
  const hops = [
    ['Rows', 'Write'],
    ['None', 'Empty'],
  ];
  assert.deepEqual(filesLeft(await runKtr({ steps, hops }, OLD)), { a: '1\n-\n2\n' });
});

for (const [tags, message] of [
  [{ copies: 2 }, /another copy writes .*out\/a too/],
  [{ create_parent_folder: false }, /the folder .*out does not exist/],
  [{ fields: fieldTags('other') }, /no such field/],
]) {
  test(`fails: ${message.source}`, async () => {
    const outcome = await runKtr({ steps: [ROWS, output(tags)] });
    assert.match(outcome.failure.cause, message);
    assert.deepEqual(filesLeft(outcome), {});
  });
}
