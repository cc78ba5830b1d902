import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { checkPaths } from '../../dist/runner/check/check.js';
import { FIXES } from '../../dist/runner/check/findings.js';
import { grid, ktr, xml } from '../support/kettle-xml.js';
import { folderWith, samovar } from '../support/run.js';

const ids = grid('Ids', ['id:Integer'], [[1]]);
const names = grid('Names', ['name'], [['a']]);
const end = { name: 'End', type: 'Dummy' };
const sort = { name: 'Sort', type: 'SortRows', fields: { field: { name: 'id' } } };
const unique = { name: 'Unique', type: 'Unique' };
const connection = { name: 'dw', type: 'POSTGRESQL', server: 'db', password: '${PASSWORD}' };
const parameters = { parameter: [{ name: 'PASSWORD' }, { name: 'DAY' }] };
const query = { name: 'Query', type: 'TableInput', connection: 'dw', sql: 'SELECT ${DAY}' };
const load = { name: 'Load', type: 'TableOutput', connection: 'dw', table: 't', truncate: true };
const reads = {
  name: 'Read',
  type: 'GetVariable',
  fields: { field: { name: 'n', variable: '${N}' } },
};
const setsField = (variable_type) => ({ field: { variable_name: 'N', variable_type } });
const csv = (filename) => ({ name: 'Read', type: 'CsvInput', filename });
const calls = (type, file) => ({
  name: file,
  type,
  filename: `\${Internal.Entry.Current.Directory}/${file}`,
});

const steps = (...list) => ({ 'main.ktr': ktr({ steps: list }) });
const withHops = (list, hops) => ({ 'main.ktr': ktr({ steps: list, hops }) });
const withDatabase = (list, own) => ({
  'main.ktr': ktr({ steps: list, info: { parameters }, connection: { ...connection, ...own } }),
});

function job(...list) {
  const entry = [{ name: 'START', type: 'SPECIAL', start: true }, ...list];
  const hop = list.map(({ name }, i) => ({ from: entry[i].name, to: name, unconditional: true }));
  return xml({ job: { entries: { entry }, hops: { hop } } });
}

const setInSubJob = (scope) => ({
  'main.kjb': job(calls('JOB', 'sub.kjb'), calls('TRANS', 'main.ktr')),
  'sub.kjb': job({ name: 'Set', type: 'SET_VARIABLES', fields: setsField(scope) }),
  ...steps(reads),
});
const shell = (script) => ({
  'main.kjb': job({ name: 'Sh', type: 'SHELL', insertScript: true, script }),
});

/** For each code: a project that has the trap, and a like one that does not. */
const TRAPS = {
  'cannot-load': [{ 'main.ktr': '<transformation>' }, steps(ids)],
  unsupported: [steps({ name: 'Sap', type: 'SapInput' }), steps(ids)],
  'unknown-setting': [steps({ ...ids, turbo: true }), steps({ ...ids, turbo: false })],
  'undefined-variable': [steps(reads), { ...steps(reads), 'etl.properties': 'N=1' }],
  'sql-substitution-off': [
    withDatabase([query]),
    withDatabase([{ ...query, variables_active: true }]),
  ],
  'unsorted-input': [steps(ids, end, unique), steps(ids, sort, end, unique)],
  'mixed-layouts': [
    withHops(
      [ids, names, end],
      [
        ['Ids', 'End'],
        ['Names', 'End'],
      ],
    ),
    withHops(
      [ids, { ...ids, name: 'More' }, end],
      [
        ['Ids', 'End'],
        ['More', 'End'],
      ],
    ),
  ],
  'starved-step': [
    withHops(
      [ids, sort, end],
      [
        ['Ids', 'Sort', false],
        ['Sort', 'End'],
      ],
    ),
    withHops(
      [ids, sort, end],
      [
        ['Ids', 'Sort'],
        ['Sort', 'End', false],
      ],
    ),
  ],
  'unguarded-truncate': [
    withDatabase([ids, load]),
    withDatabase([ids, { ...load, truncate: false }]),
  ],
  'password-in-file': [
    withDatabase([ids], { password: 'hunter2' }),
    withDatabase([ids], { password: 'Encrypted ' }),
  ],
  'absolute-path': [steps(csv('C:\\etl\\in.csv')), steps(csv('${user.dir}/in.csv'))],
  'missing-file': [
    { 'main.kjb': job(calls('TRANS', 'main.ktr')) },
    { 'main.kjb': job(calls('TRANS', 'main.ktr')), ...steps(ids) },
  ],
  'missing-connection': [
    steps({ ...query, sql: 'SELECT 1' }),
    withDatabase([{ ...query, sql: 'SELECT 1' }]),
  ],
  'copies-need-all-rows': [steps(ids, { ...sort, copies: 2 }), steps(ids, { ...end, copies: 2 })],
  'variable-scope': [setInSubJob('CURRENT_JOB'), setInSubJob('PARENT_JOB')],
  'outside-program': [
    shell('cd /tmp && X=1 python3 clean.py | sort'),
    shell('echo "a; b" | wc -l'),
  ],
};

async function findingsOf(files) {
  const report = await checkPaths([folderWith(files)]);
  return report.files.flatMap((file) => file.findings);
}

for (const [code, [trapped, clean]] of Object.entries(TRAPS)) {
  test(code, async () => {
    const findings = await findingsOf(trapped);
    assert.deepEqual(
      findings.map((finding) => finding.code),
      [code],
    );
    assert.doesNotMatch(JSON.stringify(findings), /hunter2/);
    assert.deepEqual(await findingsOf(clean), []);
  });
}

test('a file on a file system that is not built blocks its step, unless it is mapped', async () => {
  const folder = folderWith(steps(csv('hdfs://cluster/in/a.csv')));
  const [plain, mapped] = await Promise.all(
    [[], ['--map-path', 'HDFS://cluster=data']].map((more) => samovar(['check', folder, ...more])),
  );
  assert.match(plain.stdout, /files at "hdfs:" URLs are not supported/);
  assert.deepEqual([plain.code, mapped.code], [1, 0]);
});

test('the manual lists every code', () => {
  const page = fs.readFileSync(new URL('../../docs/check.md', import.meta.url), 'utf8');
  assert.deepEqual(
    Object.keys(FIXES).filter((code) => !page.includes(`\`${code}\``)),
    [],
  );
});

test('the command ends with the blockers of each job, and exits with 1', async () => {
  const sap = ktr({ steps: [{ name: 'Sap', type: 'SapInput' }] });
  const cwd = folderWith({
    'blocked.kjb': job(calls('TRANS', 'a.ktr')),
    'fine.kjb': job(calls('TRANS', 'gone.ktr')),
    'a.ktr': sap,
    'b.ktr': sap,
  });
  const { code, stdout } = await samovar(['check', '.'], { cwd });
  assert.equal(code, 1);
  assert.match(stdout, /^a\.ktr:\d+: error unsupported: "Sap": the step type SapInput/m);
  assert.match(stdout, /Blocking blocked\.kjb:\n {2}1 file: the step type SapInput/);
  assert.match(
    stdout,
    /2 files: the step type SapInput.*\n\n2 of 4 files can run\.\n1 of 2 top-level/,
  );

  const json = await samovar(['check', 'fine.kjb', '--format', 'json'], { cwd });
  const [{ path, runnable, findings }] = JSON.parse(json.stdout).files;
  assert.deepEqual([json.code, path, runnable], [0, 'fine.kjb', true]);
  assert.deepEqual([findings[0].severity, findings[0].step], ['warning', 'gone.ktr']);
});
