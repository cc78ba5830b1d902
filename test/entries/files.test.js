import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listing, runEntries, treeOf } from './support.js';

const IN = { 'in/a.csv': 'a', 'in/b.txt': 'b', 'in/sub/c.csv': 'c' };
const FILES = { ...IN, 'out/a.csv': 'old' };
const transfer = (type, tags, wildcard = '.*\\.csv') => ({
  type,
  ...listing({ source_filefolder: 'C:\\in', destination_filefolder: 'C:\\out', wildcard }),
  ...tags,
});
const COLLECT = { type: 'ADD_RESULT_FILENAMES', ...listing({ name: 'C:/in' }) };
const GONE = undefined;

/** Each case gives the changes to FILES. */
for (const [about, entries, changes] of [
  ['copying keeps a file that exists', transfer('COPY_FILES', {}, ''), { 'out/b.txt': 'b' }],
  [
    'copying can replace, go deep and remove its sources',
    transfer('COPY_FILES', {
      overwrite_files: true,
      include_subfolders: true,
      remove_source_files: true,
    }),
    { 'in/a.csv': GONE, 'in/sub/c.csv': GONE, 'out/a.csv': 'a', 'out/sub/c.csv': 'c' },
  ],
  [
    'copying can give a file a new name in a new folder',
    {
      ...{ type: 'COPY_FILES', destination_is_a_file: true, create_destination_folder: true },
      ...listing({ source_filefolder: 'file:///C:/in/b.txt', destination_filefolder: 'C:/new/x' }),
    },
    { 'new/x': 'b' },
  ],
  ['moving leaves a file whose target exists', transfer('MOVE_FILES'), {}],
  [
    'moving can be simulated',
    transfer('MOVE_FILES', { iffileexists: 'overwrite_file', simulate: true }),
    {},
  ],
  [
    'moving can flatten folders and stamp names',
    transfer('MOVE_FILES', {
      include_subfolders: true,
      DoNotKeepFolderStructure: true,
      add_date: true,
      AddDateBeforeExtension: true,
    }),
    {
      'in/a.csv': GONE,
      'in/sub/c.csv': GONE,
      'out/a_19700101.csv': 'a',
      'out/c_19700101.csv': 'c',
    },
  ],
  [
    'moving can put aside a file whose target exists',
    transfer('MOVE_FILES', {
      iffileexists: 'move_file',
      destinationFolder: 'C:/aside',
      create_move_to_folder: true,
    }),
    { 'in/a.csv': GONE, 'aside/a.csv': 'a' },
  ],
  [
    'deleting goes by a mask on the whole name',
    {
      type: 'DELETE_FILES',
      include_subfolders: true,
      ...listing({ name: 'C:/in', filemask: 'b|c.*' }),
    },
    { 'in/sub/c.csv': GONE },
  ],
  [
    'a folder is deleted with its files',
    { type: 'DELETE_FOLDERS', ...listing({ name: 'C:/out' }) },
    { 'out/a.csv': GONE },
  ],
  [
    'result files are moved, but not those taken out of the result',
    [
      COLLECT,
      { type: 'DELETE_RESULT_FILENAMES', specify_wildcard: true, wildcard: 'a.*' },
      {
        type: 'COPY_MOVE_RESULT_FILENAMES',
        action: 'move',
        destination_folder: 'C:/out',
        OverwriteFile: true,
      },
    ],
    { 'in/b.txt': GONE, 'out/b.txt': 'b' },
  ],
  [
    'text is appended in an encoding',
    {
      type: 'WRITE_TO_FILE',
      filename: 'C:/in/a.csv',
      appendFile: true,
      content: 'é',
      encoding: 'ISO-8859-1',
    },
    { 'in/a.csv': 'aé' },
  ],
]) {
  test(about, async () => {
    const { root, isTrue, log } = await runEntries(entries, { files: FILES });
    assert.ok(isTrue, log);
    const expected = Object.entries({ ...FILES, ...changes }).filter(([, text]) => text !== GONE);
    assert.deepEqual(treeOf(root), Object.fromEntries(expected));
  });
}

const TWINS = { ...FILES, 'twin/a.csv': 'A', 'twin/b.txt': 'b', 'twin/sub/c.csv': 'c' };
const twins = (tags) => ({
  type: 'FOLDERS_COMPARE',
  filename1: 'C:/in',
  filename2: 'C:/twin',
  include_subfolders: true,
  ...tags,
});
const counting = (comparevalue) => [
  COLLECT,
  {
    type: 'EVAL_FILES_METRICS',
    source_files: 'filenamesresult',
    evaluation_type: 'count',
    successnumbercondition: 'equal',
    comparevalue,
  },
];

for (const [verdict, entries] of [
  [true, { type: 'FILE_COMPARE', filename1: 'C:/in/b.txt', filename2: 'C:/twin/b.txt' }],
  [false, { type: 'FILE_COMPARE', filename1: 'C:/in/a.csv', filename2: 'C:/twin/a.csv' }],
  [true, twins({ compare_filesize: true })],
  [false, twins({ compare_filecontent: true })],
  [true, twins({ compare_filecontent: true, compareonly: 'specify', wildcard: '[bc].*' })],
  [false, twins({ filename2: 'C:/out' })],
  [false, { type: 'FOLDER_IS_EMPTY', foldername: 'C:/in' }],
  [true, { type: 'FOLDER_IS_EMPTY', foldername: 'C:/in', specify_wildcard: true, wildcard: 'c.*' }],
  [false, { type: 'FILES_EXIST', ...listing({ name: 'C:/in' }, { name: 'C:/absent' }) }],
  [true, { type: 'CHECK_FILES_LOCKED', ...listing({ name: 'C:/in' }) }],
  [true, { type: 'WAIT_FOR_FILE', filename: 'C:/in/a.csv' }],
  [false, { type: 'CONNECTED_TO_REPOSITORY' }],
  [true, counting(2)],
  [false, counting(3)],
]) {
  test(`${JSON.stringify([entries].flat().at(-1))} is ${verdict}`, async () => {
    const { isTrue, log } = await runEntries(entries, { files: TWINS });
    assert.equal(isTrue, verdict, log);
  });
}

test('names and masks can come from result rows', async () => {
  const entry = { type: 'DELETE_FILES', arg_from_previous: true };
  const { root } = await runEntries(entry, {
    files: IN,
    rows: [
      ['C:\\in', '.*txt'],
      ['C:\\in\\sub', ''],
    ],
  });
  assert.deepEqual(treeOf(root), { 'in/a.csv': 'a' });
});

test('line ends are converted either way, and guessed', async () => {
  const line = (name, ConversionType) => ({ source_filefolder: `C:/${name}`, ConversionType });
  const entry = {
    type: 'DOS_UNIX_CONVERTER',
    ...listing(line('a', 'dostounix'), line('b', 'unixtodos'), line('c', 'guess')),
  };
  const { root } = await runEntries(entry, { files: { a: '1\r\n2\n', b: '1\r\n2\n', c: '1\r\n' } });
  assert.deepEqual(treeOf(root), { a: '1\n2\n', b: '1\r\n2\r\n', c: '1\n' });
});

for (const [entry, cause] of [
  [transfer('MOVE_FILES', { iffileexists: 'fail' }), /out\/a\.csv exists already/],
  [
    {
      type: 'COPY_FILES',
      ...listing({ source_filefolder: 'C:/absent', destination_filefolder: 'C:/out' }),
    },
    /absent does not exist/,
  ],
  [{ type: 'DELETE_FOLDERS', ...listing({ name: 'C:/in/a.csv' }) }, /a\.csv is not a folder/],
  [{ type: 'CREATE_FOLDER', foldername: 'D:\\data' }, /drive D:; map its prefix/],
]) {
  test(`${entry.type} fails, and changes nothing: ${cause.source}`, async () => {
    const { failure, root } = await runEntries(entry, { files: FILES });
    assert.match(failure.cause, cause);
    assert.deepEqual(treeOf(root), FILES);
  });
}
