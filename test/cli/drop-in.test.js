import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { ktr, xml } from '../support/kettle-xml.js';
import { folderWith, samovar } from '../support/run.js';

const parameters = { parameter: { name: 'DAY', default_value: 'today', description: 'The day' } };
const generate = (limit) => ({ name: 'One', type: 'RowGenerator', limit });
const say = {
  name: 'Say',
  type: 'WriteToLog',
  loglevel: 'log_level_basic',
  logmessage: 'on ${DAY}',
};
const entries = [
  { name: 'START', type: 'SPECIAL', start: true },
  { name: 'Give up', type: 'ABORT', message: 'no data on ${DAY}' },
];
const hop = { from: 'START', to: 'Give up', unconditional: true };
const cwd = folderWith({
  'etl/say.ktr': ktr({ info: { parameters }, steps: [generate(1), say] }),
  'etl/stuck.ktr': ktr({ steps: [generate('many')] }),
  'etl/fail.kjb': xml({ job: { parameters, entries: { entry: entries }, hops: { hop } } }),
});
const run = (...words) => samovar(words, { cwd });

const SPELLINGS = [
  ['-file=etl/say.ktr', '-param:DAY=a=b'],
  ['/file:etl/say.ktr', '/param:DAY=a=b', '/norep', '-param:DAY=ignored'],
  ['-file', 'etl/say.ktr', '-param', 'DAY=a=b', '-level:Detailed'],
  ['-rep=.', '-user=admin', '-pass=admin', '-dir=/etl', '-trans=say', '-param:DAY=a=b'],
];

for (const words of SPELLINGS) {
  test(`pan ${words.join(' ')}`, async () => {
    const { code, stdout } = await run('pan', ...words);
    assert.equal(code, 0);
    assert.match(stdout, /^\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d - Say\.0 - on a=b$/m);
    assert.match(stdout, /Say\.0 - Finished processing \(I=0, O=0, R=1, W=1, U=0, E=0\)/);
  });
}

test('-logfile keeps what -level lets through', async () => {
  await run('pan', '-file=etl/say.ktr', '-level=Minimal', '-logfile=pan.log');
  const log = fs.readFileSync(path.join(cwd, 'pan.log'), 'utf8');
  assert.match(log, /Pan - Finished!/);
  assert.doesNotMatch(log, /on today/);
});

const ENDINGS = [
  [['kitchen', '-file=etl/fail.kjb', '-param:DAY=Monday'], 1, /no data on Monday/],
  [['pan', '-file=etl/stuck.ktr'], 3, /many/],
  [['pan', '-version'], 6, /Kettle version 8\.2/],
  [['kitchen', '-file=etl/say.ktr'], 7, /not <job>/],
  [['kitchen', '-rep=production', '-job=fail'], 7, /neither a folder nor a file repository/],
  [
    ['kitchen', '-file=etl/fail.kjb', '-listparam'],
    7,
    /^Parameter: DAY=, default=today : The day$/m,
  ],
  [['pan'], 9, /give -file/],
  [['pan', '-file=etl/say.ktr', '-safemode'], 9, /-safemode is not supported/],
  [['encr', '-kettle', 'etl'], 0, /^Encrypted 2be98afc86aa7f2e4cb79ce10be97bbd6$/m],
  [['encr', '-carte', 'cluster'], 0, /^OBF:1v8w1uh21z7k1ym71z7i1ugo1v9q$/m],
];

for (const [words, exitCode, text] of ENDINGS) {
  test(`${words.join(' ')} exits with ${exitCode}`, async () => {
    const { code, output } = await run(...words);
    assert.match(output, text);
    assert.equal(code, exitCode);
  });
}
