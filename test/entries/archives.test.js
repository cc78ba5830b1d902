import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { grid } from '../support/kettle-xml.js';
import { folderWith, runKtr } from '../support/run.js';
import { runEntries, treeOf, zipOf } from './support.js';

const UNZIP = {
  type: 'UNZIP',
  zipfilename: 'C:/a.zip',
  targetdirectory: 'C:/out',
  createfolder: true,
};
const ZIP = { type: 'ZIP_FILE', zipfilename: 'C:/a.zip', sourcedirectory: 'C:/in' };
const DIRECTORY_ENTRY = Buffer.from('PK\x01\x02');
const UNPACKED_SIZE_OFFSET = 24;

const unpacked = ({ root }) => treeOf(path.join(root, 'out'));

/** yazl writes no such name, so it takes the place of one of the same length. */
async function zipWithName(name) {
  const standIn = 'x'.repeat(name.length);
  const bytes = await zipOf({ good: 'good', [standIn]: 'other' });
  return Buffer.from(bytes.toString('latin1').replaceAll(standIn, name), 'latin1');
}

async function zipWithStatedSize(size) {
  const bytes = await zipOf({ big: 'a'.repeat(100_000) });
  bytes.writeUInt32LE(size, bytes.indexOf(DIRECTORY_ENTRY) + UNPACKED_SIZE_OFFSET);
  return bytes;
}

test('a folder is packed by mask, deleted and unpacked again', async () => {
  const files = { 'in/é.csv': '1', 'in/sub/b.csv': '2', 'in/c.txt': '3' };
  const zip = { ...ZIP, include_subfolders: true, wildcard: '.*csv', afterzip: 1 };
  const { root } = await runEntries([zip, { ...UNZIP, afterunzip: 1 }], { files });
  assert.deepEqual(treeOf(root), { 'in/c.txt': '3', 'out/é.csv': '1', 'out/sub/b.csv': '2' });
});

test('appending keeps what the archive held', async () => {
  const files = { 'in/new': 'new', 'a.zip': await zipOf({ old: 'old' }) };
  const outcome = await runEntries([{ ...ZIP, ifzipfileexists: 1 }, UNZIP], { files });
  assert.deepEqual(unpacked(outcome), { old: 'old', new: 'new' });
});

for (const [iffileexists, content] of [
  ['SKIP', 'old'],
  ['OVERWRITE', 'longer'],
  ['OVERWRITE_EQUAL_SIZE', 'old'],
  ['OVERWRITE_ZIP_BIG', 'longer'],
]) {
  test(`UNZIP with ${iffileexists}`, async () => {
    const files = { 'out/a': 'old', 'a.zip': await zipOf({ a: 'longer' }) };
    assert.deepEqual(unpacked(await runEntries({ ...UNZIP, iffileexists }, { files })), {
      a: content,
    });
  });
}

for (const [about, makeArchive, cause] of [
  ['leads out of its folder', () => zipWithName('../outside'), /lies outside its folder/],
  [
    'leads out with backslashes',
    () => zipWithName('a\\..\\..\\outside'),
    /lies outside its folder/,
  ],
  ['expands past the limit', () => zipWithStatedSize(2 ** 31), /its limit is 1073741824/],
  ['holds more than it states', () => zipWithStatedSize(10), /too many bytes/],
  ['is cut short', async () => (await zipOf({ a: 'a' })).subarray(0, 60), /cannot unzip .*a\.zip/],
]) {
  test(`an archive that ${about} is refused, writes nothing and is kept`, async () => {
    const files = { 'a.zip': await makeArchive() };
    const { failure, root } = await runEntries({ ...UNZIP, afterunzip: 1 }, { files });
    assert.match(failure.cause, cause);
    assert.deepEqual(Object.keys(treeOf(root)), ['a.zip']);
  });
}

test('an absolute name in an archive stays in the folder', async () => {
  const outcome = await runEntries(UNZIP, { files: { 'a.zip': await zipWithName('/top/name') } });
  assert.deepEqual(unpacked(outcome), { good: 'good', 'top/name': 'other' });
});

async function packRows(tags) {
  const root = folderWith({ 'in/a': '1', 'in/sub/b': '2' });
  const rows = ['C:/in/a', 'C:/in/sub/b'].map((name) => [name, 'C:/a.zip', 'C:/in']);
  const fields = {
    sourcefilenamefield: 'from',
    targetfilenamefield: 'to',
    baseFolderField: 'base',
  };
  const steps = [
    grid('Rows', ['from', 'to', 'base'], rows),
    { name: 'Pack', type: 'ZipFile', ...fields, ...tags },
  ];
  const { failure } = await runKtr({ steps }, { options: { pathMappings: { 'C:': root } } });
  return { failure, root, packed: unpacked(await runEntries(UNZIP, { root })) };
}

test('the ZipFile step adds the file of each row, with its path below a base', async () => {
  const { packed } = await packRows({ overwritezipentry: true, keepsourcefolder: true });
  assert.deepEqual(packed, { a: '1', 'sub/b': '2' });
});

test('the ZipFile step does not replace the only copy of a file', async () => {
  const { failure, root, packed } = await packRows({ operation_type: 'delete' });
  assert.match(failure.cause, /only copy/);
  assert.deepEqual(packed, { a: '1' });
  assert.ok(fs.existsSync(path.join(root, 'in/sub/b')));
});
