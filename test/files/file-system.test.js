import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { buffer, text } from 'node:stream/consumers';
import { after, before, describe, test } from 'node:test';
import { S3 } from '@aws-sdk/client-s3';
import {
  copyFile,
  moveFile,
  readWholeFile,
  walk,
  writeWholeFile,
} from '../../dist/runner/files/operations.js';
import { resolveFile } from '../../dist/runner/files/resolve.js';
import { encryptPassword } from '../../dist/runner/kettle/passwords.js';
import { listing, runEntries } from '../entries/support.js';
import { grid } from '../support/kettle-xml.js';
import { folderWith, runKtr } from '../support/run.js';
import { startS3 } from '../support/servers.js';

let server;
let folders = 0;
before(async () => {
  server = await startS3();
  Object.assign(process.env, server.env);
});
after(() => server?.stop());

const local = () => resolveFile(folderWith(), {});
const remote = () => resolveFile(`s3://etl/case ${folders++}+é`, {});
const put = (file, content) => writeWholeFile(file, Buffer.from(content), { createFolder: true });
const get = async (file) => String(await readWholeFile(file));

async function tree(folder) {
  const paths = [];
  for await (const { relativePath, kind } of walk(folder)) paths.push(`${kind} ${relativePath}`);
  return paths;
}

for (const [place, newFolder] of Object.entries({ local, remote })) {
  describe(`${place} files`, () => {
    test('a replaced file changes only at commit', async () => {
      const file = newFolder().child('a.txt');
      await put(file, 'old');
      for (const [ending, expected] of [
        ['discard', 'old'],
        ['commit', 'new'],
      ]) {
        const writer = await file.write();
        await writer.write(Buffer.from('new'));
        await writer.close();
        assert.equal(await get(file), 'old');
        assert.deepEqual(await tree(file.parent()), ['file a.txt']);
        await writer[ending]();
        assert.equal(await get(file), expected);
      }
    });

    test('appending creates the file, then adds to it', async () => {
      const file = newFolder().child('a.txt');
      for (const part of ['a', 'b'])
        await writeWholeFile(file, Buffer.from(part), { append: true });
      assert.equal(await get(file), 'ab');
    });

    test('ranges exclude their end, and may pass the end of the file', async () => {
      const file = newFolder().child('a.txt');
      await put(file, '0123456789');
      const ranges = [
        { start: 2, end: 5 },
        { start: 8 },
        { end: 99 },
        { start: 3, end: 3 },
        { start: 10 },
      ];
      const texts = await Promise.all(ranges.map(async (range) => text(await file.read(range))));
      assert.deepEqual(texts, ['234', '89', '0123456789', '', '']);
    });

    test('folders are made, listed, moved and deleted', async () => {
      const root = newFolder();
      await put(root.child('a/b/1.txt'), 'one');
      await put(root.child('a/0.txt'), '');
      await root.child('a/empty').makeFolder();
      assert.equal((await root.child('a/b').stat()).kind, 'folder');
      assert.equal((await root.child('a/b/1.txt').stat()).size, 3);
      assert.equal(await root.child('a/b/1').stat(), undefined);
      await moveFile(root.child('a'), root.child('z'));
      const moved = ['folder z', 'file z/0.txt', 'folder z/b', 'file z/b/1.txt', 'folder z/empty'];
      assert.deepEqual(await tree(root), moved);
      await assert.rejects(root.child('z').delete(), /cannot delete .*z: .*not empty/);
      await root.child('z').delete({ recursive: true });
      await root.child('missing').delete();
      assert.deepEqual(
        (await tree(root)).filter((entry) => entry.startsWith('file')),
        [],
      );
    });

    test('a missing file is named', async () => {
      await assert.rejects(newFolder().child('no.txt').read(), /cannot read .*no\.txt: /);
    });
  });
}

test('a local file keeps its mode and its links when it is replaced', async () => {
  const root = local();
  await put(root.child('real'), 'old');
  fs.chmodSync(root.child('real').path, 0o600);
  fs.symlinkSync('real', root.child('link').path);
  await put(root.child('link'), 'new');
  assert.equal(await get(root.child('real')), 'new');
  assert.equal(fs.statSync(root.child('real').path).mode & 0o777, 0o600);
});

test('a large file goes to S3 in parts, and an abandoned upload leaves none', async () => {
  const content = randomBytes(17 * 1024 * 1024);
  const [source, target] = [local().child('big'), remote().child('big')];
  await put(source, content);
  await copyFile(source, target);
  assert.ok(content.equals(await buffer(await target.read())));
  const writer = await target.write();
  await writer.write(content);
  await writer.discard();
  const { Uploads = [] } = await new S3({ forcePathStyle: true }).listMultipartUploads({
    Bucket: 'etl',
  });
  assert.deepEqual(Uploads, []);
});

test('a listing follows its pages', async () => {
  const folder = remote();
  const names = Array.from({ length: 1010 }, (_, index) => String(index).padStart(4, '0'));
  for (let start = 0; start < names.length; start += 50) {
    await Promise.all(names.slice(start, start + 50).map((name) => put(folder.child(name), '')));
  }
  assert.deepEqual(
    (await folder.list()).map(({ file }) => file.name),
    names,
  );
});

function s3Output(folder, secret) {
  const keys = { access_key: server.env.AWS_ACCESS_KEY_ID, secret_key: encryptPassword(secret) };
  const file = { name: `${folder.url}/part`, extention: 'csv', splitevery: 2 };
  const output = { name: 'Write', type: 'S3FileOutputPlugin', compression: 'Zip', file, ...keys };
  return { steps: [grid('Rows', ['id:Integer'], [[1], [2], [3]]), output] };
}

test('steps write to S3 with their own keys, and read it back by mask', async () => {
  const folder = remote();
  const written = await runKtr(s3Output(folder, server.env.AWS_SECRET_ACCESS_KEY));
  assert.equal(written.failure, undefined);
  const file = { name: folder.url, filemask: 'part_.\\.zip', compression: 'Zip' };
  const fields = { field: { name: 'id', type: 'Integer' } };
  const read = await runKtr({
    steps: [{ name: 'Read', type: 'TextFileInput', separator: ';', file, fields }],
  });
  assert.deepEqual(read.rows('Read'), [['1'], ['2'], ['3']]);
});

test('a wrong key names the object', async () => {
  const { failure } = await runKtr(s3Output(remote(), 'wrong'));
  assert.match(failure.cause, /cannot write s3:\/\/etl\/.*part_0\.zip: /);
});

test('job entries copy, pack, unpack, move and delete in a bucket that a drive stands for', async () => {
  const bucket = remote();
  const transfer = (type, source_filefolder, destination_filefolder) => ({
    ...{ type, include_subfolders: true, create_destination_folder: true },
    ...listing({ source_filefolder, destination_filefolder }),
  });
  const entries = [
    transfer('COPY_FILES', folderWith({ a: '1', 'sub/b': '2' }), 'C:\\in'),
    {
      type: 'ZIP_FILE',
      sourcedirectory: 'C:\\in',
      include_subfolders: true,
      zipfilename: 'C:\\a.zip',
    },
    {
      type: 'UNZIP',
      zipfilename: 'C:\\a.zip',
      targetdirectory: 'C:\\new',
      createfolder: true,
      afterunzip: 1,
    },
    {
      type: 'FOLDERS_COMPARE',
      filename1: 'C:\\in',
      filename2: 'C:\\new',
      include_subfolders: true,
      compare_filecontent: true,
    },
    transfer('MOVE_FILES', 'C:\\new', 'C:\\out'),
    { type: 'DELETE_FOLDERS', ...listing({ name: 'C:\\in' }, { name: 'C:\\new' }) },
  ];
  const { isTrue, log } = await runEntries(entries, { root: bucket.path });
  assert.ok(isTrue, log);
  assert.deepEqual(await tree(bucket), [
    'folder out',
    'file out/a',
    'folder out/sub',
    'file out/sub/b',
  ]);
  assert.equal(await get(bucket.child('out/sub/b')), '2');
});
