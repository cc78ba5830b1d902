import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findRegressions, healthOfTree } from '../../dist/runner/check/regressions.js';
import { call } from '../support/jobs.js';
import { grid, kjb, ktr } from '../support/kettle-xml.js';
import { folderWith } from '../support/run.js';

const sound = ktr({ steps: [grid('Rows', ['id'], [['a']])] });
const sap = ktr({ steps: [{ name: 'Sap', type: 'SapInput' }] });
const calling = (...files) => kjb(files.map((file) => call(file)));
const BEFORE = {
  'main.kjb': calling('a.ktr'),
  'a.ktr': sound,
  'old/sap.ktr': sap,
  'old/torn.ktr': '<transformation>',
  'old/astray.kjb': calling('nowhere.ktr'),
};

const CASES = {
  'problems that were there before': [{ 'b.ktr': sound }, []],
  'a new unsupported file that nothing calls': [{ 'new.ktr': sap }, []],
  'a file removed with its call': [{ 'main.kjb': calling(), 'a.ktr': null }, []],
  'a merge conflict': [{ 'a.ktr': `<<<<<<< HEAD\n${sound}` }, ['a.ktr']],
  'a new file that is torn': [{ 'new.ktr': sound.slice(0, 60) }, ['new.ktr']],
  'an unsupported step in a file that ran': [{ 'a.ktr': sap }, ['a.ktr']],
  'a called file removed': [{ 'a.ktr': null }, ['main.kjb']],
  'a new call of an old unsupported file': [
    { 'main.kjb': calling('old/sap.ktr') },
    ['old/sap.ktr'],
  ],
  'a new sub-job whose call leads nowhere': [
    { 'main.kjb': calling('sub.kjb'), 'sub.kjb': calling('nowhere.ktr') },
    ['sub.kjb'],
  ],
};

for (const [name, [change, blamed]] of Object.entries(CASES)) {
  test(`a commit with ${name} is ${blamed.length > 0 ? 'worse' : 'no worse'}`, async () => {
    const files = Object.entries({ ...BEFORE, ...change }).filter(([, text]) => text !== null);
    const before = await healthOfTree(folderWith(BEFORE), {});
    const after = await healthOfTree(folderWith(Object.fromEntries(files)), {});
    assert.deepEqual(
      findRegressions(before, after).map(({ file }) => file),
      blamed,
    );
  });
}
