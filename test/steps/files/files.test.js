import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid } from '../../support/kettle-xml.js';
import { folderWith, runKtr } from '../../support/run.js';
import { fieldTags, filesLeft } from '../../support/text-files.js';

const FILES = { 'in/a.txt': 'é\r\nb\nc', 'in/b.txt': '', 'in/x/y/c.log': '\n', 'out/b.txt': 'old' };

/** Runs a step in a folder that `C:` stands for, after rows of `from` and `to` if there are any. */
async function run(step, names, files = FILES) {
  const folder = folderWith(files);
  const steps = [
    ...(names ? [grid('Rows', ['from', 'to'], names)] : []),
    { name: 'Step', ...step },
  ];
  const outcome = await runKtr(
    { steps },
    { options: { pathMappings: { 'C:': folder }, pinnedClock: 0 } },
  );
  return {
    ...outcome,
    folder,
    column: (index) => outcome.rows('Step').map((row) => row.at(index)),
  };
}

const PAIRS = [
  ['C:/in/a.txt', 'C:/out/a.txt'],
  ['C:/in/b.txt', 'C:/out/b.txt'],
];
const PROCESS = { type: 'ProcessFiles', sourcefilenamefield: 'from', targetfilenamefield: 'to' };

for (const [tags, source, target] of [
  [{ operation_type: 'copy' }, ['a.txt', 'b.txt'], { 'a.txt': 'a', 'b.txt': 'old' }],
  [{ operation_type: 'move', overwritetargetfile: true }, [], { 'a.txt': 'a', 'b.txt': 'b' }],
  [{ operation_type: 'delete' }, [], { 'b.txt': 'old' }],
  [{ operation_type: 'move', simulate: true }, ['a.txt', 'b.txt'], { 'b.txt': 'old' }],
]) {
  test(`ProcessFiles with ${JSON.stringify(tags)}`, async () => {
    const outcome = await run({ ...PROCESS, ...tags }, PAIRS, {
      'in/a.txt': 'a',
      'in/b.txt': 'b',
      'out/b.txt': 'old',
    });
    assert.deepEqual(Object.keys(filesLeft(outcome, 'in')), source);
    assert.deepEqual(filesLeft(outcome), target);
  });
}

test('ChangeFileEncoding converts a file onto itself', async () => {
  const step = {
    type: 'ChangeFileEncoding',
    filenamefield: 'from',
    targetfilenamefield: 'from',
    targetencoding: 'GBK',
  };
  const outcome = await run(step, [['C:/out/a']], { 'out/a': '杭' });
  assert.deepEqual(filesLeft(outcome, 'out', 'hex'), { a: 'babc' });
});

test('GetSubFolders goes to any depth, and counts children', async () => {
  const outcome = await run({ type: 'GetSubFolders', file: { name: 'C:' } });
  assert.deepEqual(outcome.column(1), ['in', 'x', 'y', 'out']);
  assert.deepEqual(outcome.column(-1), ['3', '1', '1', '1']);
});

const COUNT = {
  type: 'GetFilesRowsCount',
  rows_count_fieldname: 'n',
  files_count: true,
  files_count_fieldname: 'files',
};

for (const [tags, count] of [
  [{ rowseparator_format: 'LINEFEED' }, '2'],
  [{ rowseparator_format: 'CR', smartCount: true }, '3'],
  [{ rowseparator_format: 'CRLF' }, '1'],
  [{ rowseparator_format: 'CUSTOM', row_separator: 'c', smartCount: true }, '1'],
]) {
  test(`GetFilesRowsCount with ${JSON.stringify(tags)}`, async () => {
    const outcome = await run({ ...COUNT, ...tags, file: { name: 'C:/in' } });
    assert.deepEqual(outcome.rows('Step'), [[count, '2']]);
  });
}

test('LoadFileInput passes over empty and missing files, and keeps Binary content', async () => {
  const step = {
    type: 'LoadFileInput',
    IsInFields: true,
    DynamicFilenameField: 'from',
    fields: fieldTags('c:Binary'),
  };
  const names = [['C:/in/b.txt'], ['C:/no'], ['C:/out/b.txt']];
  const outcome = await run({ ...step, IsIgnoreEmptyFile: true, IsIgnoreMissingPath: true }, names);
  assert.deepEqual(outcome.column(-1), [btoa('old')]);
});

test('PropertyInput fills in references in an INI file', async () => {
  const fields = fieldTags(['v', { column: 'value' }]);
  const step = {
    type: 'PropertyInput',
    file_type: 'ini',
    section: 'b',
    file: { name: 'C:/a.ini' },
    fields,
  };
  const outcome = await run(step, undefined, {
    'a.ini': '\ufeff[a]\nx = C:\\t\n[b]\ny: ${a/x}\nz=${z}\nbare',
  });
  assert.deepEqual(outcome.column(0), ['C:\\t', '${z}', null]);
});

test('PropertyOutput adds to a file, in the order and form of Java', async () => {
  const file = { name: 'C:/out/p', append: true };
  const step = {
    type: 'PropertyOutput',
    keyfield: 'from',
    valuefield: 'to',
    comment: 'one\ntwo',
    file,
  };
  const outcome = await run(
    step,
    [
      ['a', ' é#'],
      ['c', '3'],
    ],
    { 'out/p': 'b=2\nc=old' },
  );
  const head = '#one\n#two\n#Thu Jan 01 00:00:00 UTC 1970\n';
  assert.deepEqual(filesLeft(outcome), { p: `${head}b=2\na=\\ \\u00E9\\#\nc=3\n` });
});

const required = (name, filemask) => ({
  type: 'GetFileNames',
  file: { name, filemask, file_required: true },
});

for (const [step, names, message] of [
  [required('C:/no'), undefined, /required file .*no does not exist/],
  [required('C:/in', '.*csv'), undefined, /nothing matches in the required folder/],
  [required('C:/in', '*.csv'), undefined, /\*\.csv/],
  [PROCESS, [['C:/in', 'C:/z']], /is a folder, not a file/],
  [PROCESS, [['C:/in/a.txt', 'C:/z/a']], /the folder .*z does not exist/],
  [PROCESS, [['D:/a', 'C:/a']], /on the drive D:/],
]) {
  test(`fails: ${message.source}`, async () =>
    assert.match((await run(step, names)).failure.cause, message));
}

test('GetFileNames takes a folder and a mask to leave out from each row', async () => {
  const fields = { filefield: true, filename_Field: 'from', exclude_wildcard_Field: 'to' };
  const tags = { dynamic_include_subfolders: true, filter: { filterfiletype: 'only_files' } };
  const outcome = await run({ type: 'GetFileNames', ...fields, ...tags }, [['C:/in', 'b.*']]);
  assert.deepEqual(outcome.column(3), ['a.txt', 'c.log']);
});

test('GetFileNames can fail on no files, or allow it even for a required one', async () => {
  const step = { type: 'GetFileNames', file: { name: 'C:/absent', file_required: true } };
  assert.equal((await run({ ...step, doNotFailIfNoFile: true })).failure, undefined);
  const { failure } = await run({ ...step, raiseAnExceptionIfNoFile: true });
  assert.match(failure.cause, /no file matches/);
});

test('PropertyInput takes names from rows, and adds details of each file', async () => {
  const step = {
    ...{ type: 'PropertyInput', filefield: true, filename_Field: 'from' },
    ...{
      rownum: true,
      rownum_field: 'n',
      resetrownumber: true,
      shortFileFieldName: 'short',
      sizeFieldName: 'size',
    },
    fields: { field: { name: 'value', column: 'value' } },
  };
  const outcome = await run(step, [['C:/a'], ['C:/b']], { a: 'k=1', b: 'k=22' });
  assert.deepEqual(
    outcome.rows('Step').map((row) => row.slice(2).join(' ')),
    ['1 0 a 3', '22 0 b 4'],
  );
});

test('FileLocked finds no lock on an ordinary file or a missing one', async () => {
  const step = { type: 'FileLocked', filenamefield: 'from', resultfieldname: 'locked' };
  assert.deepEqual((await run(step, [['C:/in/a.txt'], ['C:/absent']])).column(-1), [false, false]);
});
