import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { resolveFile } from '../../dist/runner/files/resolve.js';
import { folderWith } from '../support/run.js';

const pathMappings = {
  'C:\\etl': '/data',
  'c:/etl/out/': 's3://bucket/exports',
  '\\\\server\\share': '/mnt/share',
};

for (const [name, url] of [
  ['/a/b/../c.txt', 'file:///a/c.txt'],
  ['in\\a.csv', `file://${path.resolve('in/a.csv')}`],
  ['file:///a/my 100%25 files/b', 'file:///a/my 100%25 files/b'],
  ['file:/a\\b', 'file:///a/b'],
  ['/a/12:30.txt', 'file:///a/12:30.txt'],
  ['C:\\ETL\\in\\a.csv', 'file:///data/in/a.csv'],
  ['file:///C:/etl', 'file:///data'],
  ['C:\\\\etl\\\\out\\\\a.csv', 's3://bucket/exports/a.csv'],
  ['\\\\server\\share\\a', 'file:///mnt/share/a'],
  ['s3://bucket/a//b/', 's3://bucket/a/b'],
  ['s3n://s3n/bucket/a', 's3://bucket/a'],
  ['s3://KEY:se%2Fcret@s3/bucket/a', 's3://bucket/a'],
]) {
  test(`${name} is ${url}`, () => assert.equal(resolveFile(name, { pathMappings }).url, url));
}

for (const [name, message] of [
  ['', /name is empty/],
  ['C:\\etlx\\a.csv', /C:\/etlx\/a.csv is on the drive C:; map its prefix/],
  ['\\\\other\\share\\a', /on a Windows share/],
  ['sftp://user:secret@host/a', /^(?!.*secret).*"sftp:" URLs are not supported/],
  ['zip:file:///a.zip!/b', /"zip:" URLs are not supported/],
  ['s3://', /s3:\/\/bucket\/key/],
]) {
  test(`"${name}" is refused`, () =>
    assert.throws(() => resolveFile(name, { pathMappings }), message));
}

test('letter case counts only in a path that is not from Windows', () => {
  const folder = folderWith({ 'Data/sales.csv': '', 'Data/Twin': '', 'Data/twin': '' });
  const found = (name) =>
    path.relative(folder, resolveFile(name, { pathMappings: { 'C:': folder } }).path);
  assert.equal(found('c:/DATA/Sales.CSV'), 'Data/sales.csv');
  assert.equal(found(`${folder}\\data\\New\\File`), 'Data/New/File');
  assert.equal(found('C:\\data\\twin'), 'Data/twin');
  assert.equal(found(`${folder}/data/sales.csv`), 'data/sales.csv');
});

test('a prefix can stand for a URL of another kind', () => {
  const options = { pathMappings: { 'sftp://host/in': '/data' } };
  assert.equal(resolveFile('sftp://host/in/a', options).url, 'file:///data/a');
});
