import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid, ktr } from '../support/kettle-xml.js';
import { folderWith, rowsThrough, runKtr, samovar } from '../support/run.js';

const step = {
  name: 'Step',
  type: 'ExecProcess',
  processfield: 'command',
  resultfieldname: 'output',
  errorfieldname: 'errors',
  exitvaluefieldname: 'status',
};
const argumentsIn = (...names) => ({
  argumentsInFields: true,
  argumentFields: { argumentField: names.map((argumentFieldName) => ({ argumentFieldName })) },
});

test('a command is split at white space, and no shell sees it', async () => {
  const [row] = await rowsThrough(step, ['command'], [['echo  "a  b"; $HOME `id`']]);
  assert.equal(row[1], '"a b"; $HOME `id`');
});

test('arguments from fields stay whole, and lines are joined by the delimiter', async () => {
  const script = 'printf "\\n%s\\r\\n\\nlast\\n" "$0"; cat; echo bad >&2; exit 3';
  const [row] = await rowsThrough(
    { ...step, ...argumentsIn('flag', 'script', 'text'), outputlinedelimiter: '|' },
    ['command', 'flag', 'script', 'text'],
    [['sh', '-c', script, 'a  $(b)']],
  );
  assert.deepEqual(row.slice(4).map(String), ['a  $(b)||last', 'bad', '3']);
});

test('a program that is missing is an exit status, or a failure if that is asked for', async () => {
  const rows = [['true'], ['no-such-program x']];
  const [, missing] = await rowsThrough(step, ['command'], rows);
  assert.match(missing[2], /cannot run no-such-program/);
  assert.equal(String(missing[3]), '1');
  const steps = [grid('Rows', ['command'], rows), { ...step, failwhennotsuccess: true }];
  const { failure } = await runKtr({ steps });
  assert.equal(failure.row, 2);
  assert.match(failure.cause, /no-such-program ended with exit status 1/);
});

test('check names the program where the file holds it', async () => {
  const folder = folderWith({
    'known.ktr': ktr({ steps: [grid('Rows', ['command'], [['curl -V'], ['ls']]), step] }),
    'unknown.ktr': ktr({ steps: [{ name: 'Rows', type: 'RowsFromResult' }, step] }),
  });
  const { files } = JSON.parse((await samovar(['check', '--format', 'json', folder])).stdout);
  const [known, unknown] = files.map(
    ({ findings }) => findings.find(({ code }) => code === 'outside-program').message,
  );
  assert.match(known, /it runs curl(?!, ls)/);
  assert.match(unknown, /the program that the field "command" names/);
});
