import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { parseAllDocuments, stringify } from 'yaml';
import { checkManifest } from '../../dist/cli/manifests/check.js';
import { readManifests } from '../../dist/cli/manifests/documents.js';
import { generateManifest } from '../../dist/cli/manifests/generate.js';
import { setVariable } from '../cluster/support/jobs.js';
import { call } from '../support/jobs.js';
import { grid, kjb, ktr, xml } from '../support/kettle-xml.js';
import { folderWith, samovar } from '../support/run.js';

const HERE = '${Internal.Entry.Current.Directory}';
const declaring = (values) => ({
  parameter: Object.entries(values).map(([name, default_value]) => ({ name, default_value })),
});
const jobOf = ({ entries, ...rest }) => kjb(entries, undefined, rest);
const say = (logmessage) => ({ name: 'Say', type: 'WRITE_TO_LOG', logmessage });
const sql = (connection) => ({ name: 'Load', type: 'SQL', connection, sql: 'SELECT 1' });
const writes = (filename) => ({ name: 'Write', type: 'WRITE_TO_FILE', filename, content: 'x' });
const sound = ktr({ steps: [grid('Rows', ['id'], [['a']])] });
const dw = {
  name: 'dw',
  type: 'MYSQL',
  server: 'db',
  port: 3307,
  database: 'sales',
  username: 'etl',
};
const secret = (name, stringData) => ({ kind: 'Secret', metadata: { name }, stringData });
const key = { secretKeyRef: { name: 'own', key: 'key' } };

/** The findings for an EtlJob that lies beside its files, as `severity code: message`. */
async function findingsOf({ job, spec, files, beside = [], wrap = (one) => ['EtlJob', one] }) {
  const [kind, whole] = wrap({
    source: { repositoryRef: { name: 'etl' } },
    file: 'main.kjb',
    ...spec,
  });
  const objects = [{ kind, metadata: { name: 'load' }, spec: whole }, ...beside];
  const yaml = objects.map((one) => stringify(one)).join('---\n');
  const folder = folderWith({ 'deploy/load.yaml': yaml, 'main.kjb': jobOf(job), ...files });
  const all = await readManifests(path.join(folder, 'deploy/load.yaml'));
  const findings = (await checkManifest(all[0], all)).flatMap((file) => file.findings);
  return findings.map(({ severity, code, message }) => `${severity} ${code}: ${message}`);
}

const byRegion = { parameters: declaring({ REGION: 'east' }), entries: [call('${REGION}.ktr')] };
const onVolume = (source) => ({
  podTemplate: {
    volumes: [{ name: 'out', ...source }],
    volumeMounts: [{ name: 'out', mountPath: '/out' }],
  },
});

const CHECKS = {
  'a call is followed with its parameters': [
    { job: byRegion, spec: { parameters: { REGION: 'west' } }, files: { 'east.ktr': sound } },
    /^error missing-file: .* \/kettle\/source\/west.ktr does not exist$/,
  ],
  'a file that the run does not reach does not count': [
    { job: byRegion, files: { 'east.ktr': sound, 'west.ktr': '<torn' } },
  ],
  'a file that only this machine has is missing': [
    { job: { entries: [call('a.ktr', { filename: `${folderWith({ 'a.ktr': sound })}/a.ktr` })] } },
    /^error missing-file: .* not in the source tree$/,
    /^warning absolute-path/,
  ],
  'a mapped path leads into the tree': [
    {
      job: { entries: [call('a.ktr', { filename: 'C:\\etl\\a.ktr' })] },
      spec: { pathMappings: { 'C:\\etl': '/kettle/source/old' } },
      files: { 'old/a.ktr': sound },
    },
  ],
  'a kettle.properties in the tree defines nothing': [
    { job: { entries: [say('${REGION}')] }, files: { 'kettle.properties': 'REGION=east' } },
    /^error undefined-variable: nothing defines the variable REGION$/,
  ],
  'variables come from the spec, its Secrets and the files that entries read': [
    {
      job: {
        entries: [
          { name: 'Set', type: 'SET_VARIABLES', filename: `${HERE}/own.properties` },
          say('${A} ${B} ${C} ${D}'),
        ],
      },
      spec: {
        variables: { A: '1' },
        variablesFrom: [{ secretRef: { name: 'own' } }],
        kettleProperties: key,
      },
      files: { 'own.properties': 'D=4' },
      beside: [secret('own', { B: '2', key: 'C=3' })],
    },
  ],
  'a Secret that is not at hand may define a variable': [
    { job: { entries: [say('${A}')] }, spec: { variablesFrom: [{ secretRef: { name: 'own' } }] } },
    /^warning undefined-variable: .* A, unless the Secret own does$/,
  ],
  'a connection must be defined': [
    { job: { entries: [sql('dw')] } },
    /^error missing-connection: .*"dw"$/,
  ],
  'a connection of shared.xml needs its variables': [
    {
      job: { entries: [sql('dw')] },
      spec: { files: [{ path: '~/.kettle/shared.xml', ...key }] },
      beside: [
        secret('own', {
          key: xml({ sharedobjects: { connection: { ...dw, server: '${HOST}' } } }),
        }),
      ],
    },
    /^error undefined-variable: .* HOST$/,
  ],
  'a JNDI name needs jdbc.properties': [
    { job: { entries: [sql('dw')], connection: { ...dw, access: 'JNDI' } } },
    /^error missing-connection: .* needs \/kettle\/source\/simple-jndi\/jdbc.properties/,
  ],
  'a replaced connection needs no variables': [
    {
      job: { entries: [sql('dw')], connection: { ...dw, server: '${HOST}' } },
      spec: { connections: [{ name: 'DW', ...key }] },
    },
  ],
  'a replacement must match a connection': [
    {
      job: { entries: [sql('dw')], connection: dw },
      spec: { connections: [{ name: 'dww', ...key }] },
    },
    /^error bad-manifest: .*"dww" matches no connection/,
  ],
  'a Secret must have the key': [
    {
      job: { entries: [sql('dw')] },
      spec: { connections: [{ name: 'dw', ...key }] },
      beside: [secret('own', {})],
    },
    /^error bad-manifest: .*the Secret own has no key key$/,
  ],
  'an entry with a command may be of any type': [
    {
      job: { entries: [{ name: 'Talend', type: 'TALEND_JOB_EXEC', filename: '${JAR}' }] },
      spec: { entries: [{ name: 'Talend', command: ['true'] }] },
    },
  ],
  'an output in the tree vanishes': [
    { job: { entries: [writes(`${HERE}/out.txt`)] } },
    /^warning vanishing-output: \/kettle\/source\/out.txt will vanish/,
  ],
  'an output that is named during the run vanishes too': [
    { job: { entries: [setVariable('Set', 'DAY', '1'), writes(`${HERE}/out_\${DAY}.txt`)] } },
    /^warning vanishing-output: \/kettle\/source\/out_\*.txt will vanish/,
  ],
  'an output in a workspace stays': [
    { job: { entries: [writes('out.txt')] }, spec: { workspace: { claimName: 'work' } } },
  ],
  'an output on an emptyDir vanishes': [
    {
      job: { entries: [writes('${OUT}/a')] },
      spec: { variables: { OUT: '/out' }, ...onVolume({ emptyDir: {} }) },
    },
    /^warning vanishing-output: \/out\/a will vanish/,
  ],
  'an output on a claim stays': [
    {
      job: { entries: [writes('${OUT}/a')] },
      spec: { variables: { OUT: '/out' }, ...onVolume({ persistentVolumeClaim: {} }) },
    },
  ],
  'misspelt fields and parameters are named': [
    {
      job: { parameters: declaring({ DAY: '' }), entries: [] },
      spec: { parameters: { DYA: '1' }, atomc: true },
    },
    /^error bad-manifest: spec.atomc: there is no such field$/,
    /^warning bad-manifest: spec.parameters.DYA: .* declares DAY$/,
    /^warning bad-manifest: spec.parameters.DAY: it has no value/,
  ],
  'a bare Y is no text to kubectl': [
    { job: { entries: [] }, spec: { variables: { FULL: 'Y', DAY: '2024-06-01' } } },
    /^error bad-manifest: spec.variables.FULL: .*boolean/,
  ],
  "a schedule's time parameters are filled in": [
    {
      job: byRegion,
      files: { 'west.ktr': sound },
      wrap: (spec) => [
        'EtlSchedule',
        {
          schedule: '@daily',
          timeParameters: [{ name: 'REGION', mask: "'west'" }],
          template: { spec },
        },
      ],
    },
  ],
  'a bad cron line is named': [
    {
      job: { entries: [] },
      wrap: (spec) => ['EtlSchedule', { schedule: '61 * * * *', template: { spec } }],
    },
    /^error bad-manifest: .*61 \* \* \* \*/,
  ],
};

for (const [name, [given, ...expected]] of Object.entries(CHECKS)) {
  test(`check: ${name}`, async () => {
    const found = await findingsOf(given);
    assert.equal(found.length, expected.length, found.join('\n'));
    for (const pattern of expected)
      assert.ok(
        found.some((one) => pattern.test(one)),
        found.join('\n'),
      );
  });
}

const GBK = Buffer.from([0xc3, 0xfb, 0x0a]);
const PROJECT = {
  'etl/Load Orders.kjb': jobOf({
    parameters: declaring({ DAY: '2024-06-01', FULL: 'N' }),
    connection: [
      { ...dw, password: 'in-the-file' },
      { ...dw, name: 'unused' },
    ],
    entries: [sql('dw'), say('${REGION} ${API_TOKEN}'), call('../共用/读 取.ktr')],
  }),
  '共用/读 取.ktr': ktr({
    steps: [{ name: 'Read', type: 'CsvInput', filename: `${HERE}/in.csv` }],
  }),
  '共用/in.csv': GBK,
  '共用/unrelated.txt': 'x',
  '.kettle/kettle.properties': 'REGION=east\nAPI_TOKEN=local-token',
};
const objectsIn = (text) => parseAllDocuments(text, { version: '1.1' }).map((one) => one.toJS());

test('manifest prints an EtlJob with its files and Secrets, which passes check', async () => {
  const cwd = folderWith(PROJECT);
  const options = { cwd, env: { ...process.env, KETTLE_HOME: cwd } };
  const { stdout, stderr } = await samovar(
    ['manifest', 'etl/Load Orders.kjb', '--param', 'FULL=Y'],
    options,
  );
  assert.equal(stderr, '');
  const [connections, variables, files, { metadata, spec }] = objectsIn(stdout);
  assert.equal(metadata.name, 'load-orders');
  assert.equal(spec.file, 'etl/Load Orders.kjb');
  assert.deepEqual(spec.parameters, { DAY: '2024-06-01', FULL: 'Y' });
  assert.deepEqual(spec.variables, { REGION: 'east' });
  assert.deepEqual(connections.stringData, { dw: 'mysql://etl:CHANGE_ME@db:3307/sales' });
  assert.deepEqual(variables.stringData, { API_TOKEN: 'CHANGE_ME' });
  const { items } = spec.source.configMap;
  assert.deepEqual(
    items.map((item) => item.path),
    Object.keys(PROJECT).slice(0, 3),
  );
  assert.equal(files.data[items[1].key], PROJECT['共用/读 取.ktr']);
  assert.equal(files.binaryData[items[2].key], GBK.toString('base64'));

  fs.writeFileSync(path.join(cwd, 'good.yaml'), Buffer.from(`\ufeff${stdout}`, 'utf16le'));
  const good = await samovar(['check', 'good.yaml'], options);
  assert.equal(good.code, 0, good.output);
  assert.match(good.stdout, /The EtlJob load-orders can run/);
  // This machine's kettle.properties still has it, and a pod's would not.
  fs.writeFileSync(path.join(cwd, 'bad.yaml'), stdout.replace('REGION: east', 'REGOIN: east'));
  const bad = await samovar(['check', 'bad.yaml'], options);
  assert.equal(bad.code, 1);
  assert.match(
    bad.stdout,
    /^etl\/Load Orders.kjb:\d+: error undefined-variable: "Say": .* REGION$/m,
  );
});

test('manifest prints an EtlSchedule on a repository, and refuses what cannot work', async () => {
  const root = folderWith({
    ...PROJECT,
    'big.ktr': sound + ' '.repeat(1 << 20),
    '报表.ktr': sound,
  });
  const generate = (flags, file = 'etl/Load Orders.kjb') =>
    generateManifest(path.join(root, file), flags);
  const daily = {
    schedule: '0 2 * * *',
    timeZone: 'Asia/Shanghai',
    timeParam: { DAY: '-1d:yyyy-MM-dd' },
  };
  const { kind, spec } = objectsIn(await generate({ ...daily, repository: 'etl', root })).at(-1);
  assert.equal(kind, 'EtlSchedule');
  assert.deepEqual(spec.timeParameters, [{ name: 'DAY', offset: '-1d', mask: 'yyyy-MM-dd' }]);
  assert.deepEqual(spec.template.spec.parameters, { FULL: 'N' });
  assert.deepEqual(spec.template.spec.source, { repositoryRef: { name: 'etl' } });
  assert.match(objectsIn(await generate({}, '报表.ktr')).at(-1).metadata.name, /^etl-\w{10}$/);

  fs.writeFileSync(path.join(root, 'astray.kjb'), jobOf(byRegion));
  assert.match(await generate({}, 'astray.kjb'), /^# Not followed: .*east\.ktr does not exist\n/);

  await assert.rejects(
    generate({ param: { DYA: '1' } }),
    /no parameter DYA; it declares DAY, FULL/,
  );
  await assert.rejects(generate({ ...daily, timeZone: 'Asia/Shangai' }), /Asia\/Shangai/);
  await assert.rejects(generate({ root: path.join(root, 'etl') }), /outside the source tree/);
  await assert.rejects(generate({}, 'big.ktr'), /use --git or --repository/);
  await assert.rejects(generate({}, 'nowhere.ktr'), { code: 'CannotLoad' });
});
