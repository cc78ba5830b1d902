import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ktr } from '../support/kettle-xml.js';
import { folderWith, samovar } from '../support/run.js';

const steps = [
  { name: 'Source', type: 'SapInput' },
  { name: 'Sort', type: 'SortRows', fields: { field: { name: 'id', ascending: false } } },
  { name: 'Write', type: 'TextFileOutput', file: { name: 'written' } },
];
const HEADER = 'id:Integer,name:String,day:Date\n';
const SORTED = `${HEADER}10,"",2024-06-01T00:00:00.000Z\n9,"a, ""b""",\n2,,\n`;

function project(files) {
  const cwd = folderWith({
    'etl/load.ktr': ktr({ steps }),
    'etl/load.ktest.yaml':
      'transformation: load.ktr\ninputs: {Source: in.csv}\nexpected: {Write: out.csv}\n',
    'etl/in.csv': '\ufeffid:Integer,name,day:Date\r\n2,,\r\n10,"",2024-06-01\r\n9,"a, ""b""",\r\n',
    ...files,
  });
  const read = (name) => fs.readFileSync(path.join(cwd, name), 'utf8');
  return { cwd, read, run: (...words) => samovar(['test', ...words], { cwd }) };
}

test('--update writes the result, which then passes, and nothing else is written', async () => {
  const { cwd, read, run } = project();
  assert.equal((await run('--update')).code, 0);
  assert.equal(read('etl/out.csv'), SORTED);
  assert.match((await run()).stdout, /1 passed, 0 failed/);
  assert.deepEqual(fs.readdirSync(cwd), ['etl']);
});

test('a difference fails with a diff, also in the JUnit report', async () => {
  const { read, run } = project({ 'etl/out.csv': SORTED.replace('2,,', '3,<x>,') });
  const { code, stdout } = await run('--junit', 'report.xml');
  assert.equal(code, 1);
  assert.match(stdout, /^-3,<x>,\n\+2,,$/m);
  assert.match(read('report.xml'), /failures="1"[^]*<failure>[^]*-3,&lt;x&gt;,/);
});

test('a bad cell or key names its place', async () => {
  const badCell = await project({ 'etl/in.csv': `${HEADER}1,x,01/02/2024\n` }).run();
  assert.match(badCell.stdout, /in\.csv, row 1, field "day": "01\/02\/2024" is not a plain Date/);
  const badKey = await project({ 'etl/load.ktest.yaml': 'transformations: load.ktr' }).run();
  assert.match(badKey.stdout, /load\.ktest\.yaml: .*"transformations"/);
});
