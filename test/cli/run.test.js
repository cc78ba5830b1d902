import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { grid, ktr } from '../support/kettle-xml.js';
import { folderWith, samovar } from '../support/run.js';

const rows = grid('Rows', ['id:Integer', 'name'], [[1, 'Zoë & <李>']]);
const clean = ktr({
  steps: [rows, { name: 'Log', type: 'WriteToLog', displayHeader: true }],
});

function run(content, ...args) {
  return samovar(['run', path.join(folderWith({ 'main.ktr': content }), 'main.ktr'), ...args]);
}

const SAME_AS_CLEAN = {
  'as it is': clean,
  'with a byte order mark': `\ufeff<?xml version="1.0" encoding="UTF-8"?>\n${clean}`,
  'with Windows line ends': clean.replaceAll('\n', '\r\n'),
  'with numeric references': clean.replace('ë', '&#xeb;').replace('李', '&#26446;'),
  'in the encoding that it declares': Buffer.from(
    `<?xml version="1.0" encoding="ISO-8859-1"?>${clean.replace('李', '&#26446;')}`,
    'latin1',
  ),
};

for (const [form, content] of Object.entries(SAME_AS_CLEAN)) {
  test(`a file ${form} runs and ends with its metrics`, async () => {
    const { code, stdout } = await run(content);
    assert.equal(code, 0);
    assert.match(stdout, /name = Zoë & <李>/);
    assert.match(stdout, /copy +read +written +input +output +updated +rejected +errors/);
    assert.match(stdout, /^Log +0 +1 +1 +0 +0 +0 +0 +0 /m);
  });
}

const REFUSED = {
  'broken XML': ['<transformation>\n<step>\n</transformation>', 7, /main\.ktr:3: not well-formed/],
  'an empty file': ['', 7, /main\.ktr/],
  'another kind of XML': ['<html/>', 7, /the root element is <html>/],
  'an entity declaration': [`<!DOCTYPE t [<!ENTITY a "b">]>${clean}`, 7, /DOCTYPE is refused/],
  'deep nesting': [
    `<transformation>${'<a>'.repeat(500)}${'</a>'.repeat(500)}</transformation>`,
    7,
    /nested/,
  ],
  'a hop to nowhere': [ktr({ steps: [rows], hops: [['Rows', 'Gone']] }), 7, /ktr:\d+: .*"Gone"/],
  'too many copies': [ktr({ steps: [{ ...rows, copies: 9999 }] }), 7, /step "Rows": .*1 to 256/],
  'an unknown step type': [
    ktr({ steps: [rows, { name: 'Cube', type: 'PaloCellOutput' }] }),
    8,
    /ktr:\d+, step "Cube": the step type PaloCellOutput is not supported/,
  ],
  'an unbuilt setting': [
    ktr({ steps: [{ ...rows, custom_distribution: 'LoadBalance' }] }),
    8,
    /<custom_distribution> with the value "LoadBalance"/,
  ],
  'a bad value': [
    ktr({ steps: [grid('Rows', ['id:Integer'], [[1], ['two']])] }),
    1,
    /main\.ktr, step "Rows", row 2, field "id": .*"two"/,
  ],
};

for (const [fault, [content, exitCode, message]] of Object.entries(REFUSED)) {
  test(`${fault} exits with ${exitCode} and names the cause`, async () => {
    const { code, stderr } = await run(content);
    assert.match(stderr, message);
    assert.equal(code, exitCode);
  });
}

test('a missing file exits with 7', async () => {
  const { code, stderr } = await samovar(['run', 'missing.ktr']);
  assert.equal(code, 7);
  assert.match(stderr, /missing\.ktr: no such file/);
});

test('wrong usage exits with 9', async () => {
  for (const args of [['--param', 'NO_VALUE'], ['--placement', 'everywhere'], ['--unknown']]) {
    assert.equal((await run(clean, ...args)).code, 9);
  }
});
