import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import { Header } from 'tar';
import { Carrier } from '../../dist/runner/pod/carry/carrier.js';
import { unpackBundle } from '../../dist/runner/pod/source/bundle.js';
import { placeIn } from '../../dist/runner/pod/source/fetch.js';
import { folderWith } from '../support/run.js';

const BLOCK = 512;

/** An object store that holds one archive of empty entries. */
function holding(entries) {
  const headers = entries.map((entry) => {
    const block = Buffer.alloc(BLOCK);
    new Header({ type: 'File', size: 0, mode: 0o644, ...entry }).encode(block);
    return block;
  });
  return { stream: () => Readable.from([...headers, Buffer.alloc(2 * BLOCK)]) };
}

function nestedFolder() {
  const outer = folderWith({ 'inner/kept': '' });
  return { outer, inner: path.join(outer, 'inner') };
}

for (const [about, entriesFor] of Object.entries({
  'a name that climbs': () => [{ path: '../outside' }],
  'an absolute name': (outer) => [{ path: path.join(outer, 'outside') }],
  'a file behind a link': () => [
    { path: 'up', type: 'SymbolicLink', linkpath: '..' },
    { path: 'up/outside' },
  ],
})) {
  test(`a bundle with ${about} is refused`, async () => {
    const { outer, inner } = nestedFolder();
    await assert.rejects(unpackBundle(holding(entriesFor(outer)), 'source', inner));
    assert.deepEqual(fs.readdirSync(outer), ['inner']);
  });
}

test('a file of an inline or S3 source stays in its tree', () => {
  for (const name of ['../a', 'a/../../b', '..\\a', '/a']) {
    assert.throws(() => placeIn('/tree', name), /outside its own tree/);
  }
});

const EMPTY_FILE = { kind: 'file', parts: [], mode: 0o644, modified: 0 };

for (const [about, manifest] of Object.entries({
  'that climbs': [['../outside', EMPTY_FILE]],
  'behind a link': [
    ['up', { kind: 'link', target: '..' }],
    ['up/outside', EMPTY_FILE],
  ],
})) {
  test(`a carried file ${about} is refused`, async () => {
    const { outer, inner } = nestedFolder();
    await assert.rejects(new Carrier(inner).restore(manifest), /is not in the run/);
    assert.deepEqual(fs.readdirSync(outer), ['inner']);
  });
}

test('a folder that became a link is carried, and nothing behind the link is deleted', async () => {
  const { outer, inner } = nestedFolder();
  const manifest = [
    ['up', { kind: 'link', target: '..' }],
    ['up/inner', { kind: 'deleted' }],
  ];
  await new Carrier(inner).restore(manifest);
  assert.deepEqual(fs.readdirSync(path.join(outer, 'inner')), ['kept', 'up']);
});
