import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { LIMITS } from '../../dist/runner/limits.js';
import { call, resultRows, runKjb } from '../support/jobs.js';
import { grid, kjb, ktr } from '../support/kettle-xml.js';
import { folderWith, runPath } from '../support/run.js';
import { HERE } from '../support/text-files.js';

const say = (text, tags) => ({
  name: `Say ${text}`,
  type: 'WRITE_TO_LOG',
  logmessage: `said ${text}`,
  ...tags,
});
const saidIn = (log) => [...log.matchAll(/said (.*)/g)].map(([, text]) => text);
const jobOf = (...entries) => kjb(entries);
const declares = (name, value) => ({ parameters: { parameter: { name, default_value: value } } });
const read = (folder, name) => fs.readFileSync(path.join(folder, name), 'utf8');

/** Each variable is `[name, value, scope]`. */
function set(...variables) {
  const field = variables.map(([variable_name, variable_value, variable_type = 'CURRENT_JOB']) => ({
    variable_name,
    variable_value,
    variable_type,
  }));
  return {
    name: `Set ${variables[0][0]}`,
    type: 'SET_VARIABLES',
    replacevars: true,
    fields: { field },
  };
}

async function said(job, settings) {
  const { failure, log } = await runKjb(job, settings);
  assert.equal(failure, undefined);
  return saidIn(log);
}

const ALL = say('${A} ${B} ${C} ${D}');

function threeLevels(setter, files) {
  const inner = { 'middle.kjb': jobOf(call('inner.kjb'), ALL), 'inner.kjb': jobOf(setter, ALL) };
  return said({ entries: [call('middle.kjb'), ALL] }, { files: { ...inner, ...files } });
}

const scoped = (...scopes) => scopes.map((scope, i) => ['ABCD'[i], 'abcd'[i], scope]);
const BY_LEVEL = ['a b c d', '${A} b c d', '${A} ${B} c d'];

test('a variable from an entry reaches as far up as its scope', async () => {
  const setter = set(...scoped('CURRENT_JOB', 'PARENT_JOB', 'ROOT_JOB', 'JVM'));
  assert.deepEqual(await threeLevels(setter), BY_LEVEL);
});

test('a variable from a step reaches as far up as its scope', async () => {
  const field = scoped('PARENT_JOB', 'GP_JOB', 'ROOT_JOB', 'JVM').map(
    ([variable_name, field_name, variable_type]) => ({ variable_name, field_name, variable_type }),
  );
  const steps = [
    grid('Row', [...'abcd'], [[...'abcd']]),
    { name: 'Set', type: 'SetVariable', fields: { field } },
  ];
  assert.deepEqual(await threeLevels(call('set.ktr'), { 'set.ktr': ktr({ steps }) }), BY_LEVEL);
});

test("a sub-job has its own folder and defaults, and leaves its parent's alone", async () => {
  const both = say('${P} ${Internal.Job.Name}');
  const files = {
    'sub/child.kjb': kjb([both], undefined, { name: 'child', ...declares('P', 'own') }),
  };
  const job = { ...declares('P', 'default'), entries: [call('sub/child.kjb'), both] };
  assert.deepEqual(await said(job, { files }), ['own child', 'default test']);
  const parameters = { P: 'given' };
  assert.deepEqual(await said(job, { files, parameters }), ['given child', 'given test']);
});

test('a loop sees the variables of its last round', async () => {
  const again = {
    name: 'Again',
    type: 'SIMPLE_EVAL',
    valuetype: 'variable',
    variablename: '${N}',
    successcondition: 'different',
    comparevalue: 'xxxx',
  };
  const entries = [set(['N', '${N}x']), say('${N}'), again];
  const hops = [
    ['START', 'Set N'],
    ['Set N', 'Say ${N}'],
    ['Say ${N}', 'Again'],
    ['Again', 'Set N'],
  ];
  assert.deepEqual(await said({ ...declares('N', 'x'), entries, hops }), ['xx', 'xxx', 'xxxx']);
});

const FOR_EACH_ROW = {
  exec_per_row: true,
  parameters: { parameter: { name: 'P', stream_name: 'p' } },
};
const logTo = (name, tags) => ({
  set_logfile: true,
  logfile: `${HERE}/${name}`,
  logext: 'log',
  ...tags,
});

test("a sub-job's log file holds every row's run and the jobs below, and nothing else", async () => {
  const files = {
    'rows.ktr': resultRows(['p'], [['one'], ['two']]),
    'child.kjb': kjb([call('inner.kjb', logTo('inner'))], undefined, declares('P')),
    'inner.kjb': jobOf(say('${P}'), say('in detail', { loglevel: 'Detailed' })),
    'child.log': 'said long ago\n',
  };
  const entries = [
    call('rows.ktr'),
    call('child.kjb', { ...FOR_EACH_ROW, ...logTo('child') }),
    say('after'),
  ];
  const { log, folder } = await runKjb({ entries }, { files });
  assert.deepEqual(saidIn(log), ['one', 'two', 'after']);
  assert.deepEqual(saidIn(read(folder, 'child.log')), ['one', 'two']);
  assert.deepEqual(saidIn(read(folder, 'inner.log')), ['two']);
});

test('a log file has its own level, and may be appended to, dated and put in a new folder', async () => {
  const files = {
    'child.kjb': jobOf(say('in detail', { loglevel: 'Detailed' })),
    'kept.log': 'said before\n',
  };
  const dated = logTo('logs/new', { add_date: true, add_time: true, create_parent_folder: true });
  const entries = [
    call('child.kjb', logTo('kept', { set_append_logfile: true, loglevel: 'Detailed' })),
    call('child.kjb', { name: 'Dated', ...dated }),
    call('child.kjb', { name: 'Nowhere', ...logTo('missing/x') }),
  ];
  const { failure, folder } = await runKjb({ entries }, { files, options: { pinnedClock: 0 } });
  assert.deepEqual(saidIn(read(folder, 'kept.log')), ['before', 'in detail']);
  assert.deepEqual(saidIn(read(folder, 'logs/new_19700101_000000.log')), []);
  assert.equal(failure.entry, 'Nowhere');
  assert.match(failure.cause, /missing/);
});

test('a failure inside a sub-job is the cause of the run, and is in the log file', async () => {
  const files = { 'child.kjb': jobOf({ name: 'Stop', type: 'ABORT', message: 'no data' }) };
  const entries = [call('child.kjb', logTo('child')), say('after')];
  const { failure, folder, log } = await runKjb({ entries }, { files });
  assert.deepEqual(
    [path.basename(failure.file), failure.entry, failure.cause],
    ['child.kjb', 'Stop', 'no data'],
  );
  assert.match(read(folder, 'child.log'), /no data/);
  assert.deepEqual(saidIn(log), []);
});

test('ABORT ends the entries that run beside it', async () => {
  const entries = [
    { name: 'Fork', type: 'SPECIAL', dummy: true, parallel: true },
    { name: 'Wait', type: 'SHELL', insertScript: true, script: 'sleep 600' },
    { name: 'Stop', type: 'ABORT', message: 'enough' },
    say('after'),
  ];
  const hops = [
    ['START', 'Fork'],
    ['Fork', 'Wait', 'always'],
    ['Fork', 'Stop', 'always'],
    ['Wait', 'Say after', 'always'],
  ];
  const { failure, log } = await runKjb({ entries, hops });
  assert.deepEqual([failure.cause, saidIn(log)], ['enough', []]);
});

const byName = (directory, jobname) => ({
  name: 'Call',
  type: 'JOB',
  specification_method: 'rep_name',
  directory,
  jobname,
});

async function runInRepository(entry, options) {
  const root = folderWith({
    'etl/jobs/main.kjb': kjb([entry], undefined, { directory: '/etl/jobs' }),
    'etl/jobs/Near.kjb': jobOf(say('near')),
    'Shared/Load.kjb': jobOf(say('shared')),
    'etl/Shared/Load.kjb': jobOf(say('nested')),
  });
  return runPath(path.join(root, 'etl/jobs/main.kjb'), { options: options?.(root) });
}

test('a repository name resolves against the folder tree', async () => {
  const exact = await runInRepository(byName('/Shared', 'Load'));
  assert.deepEqual(saidIn(exact.log), ['shared']);
  assert.doesNotMatch(exact.log, /letter case/);
  assert.deepEqual(saidIn((await runInRepository(byName(HERE, 'Near'))).log), ['near']);
  const rooted = (root) => ({ repositoryRoot: path.join(root, 'etl') });
  assert.deepEqual(saidIn((await runInRepository(byName('/Shared', 'Load'), rooted)).log), [
    'nested',
  ]);
});

test('a name that differs only in letter case resolves with a warning', async () => {
  const { log } = await runInRepository(byName('/shared', 'LOAD'));
  assert.deepEqual(saidIn(log), ['shared']);
  assert.match(log, /using .*\/Shared\/Load.kjb, which differs only in letter case/);
  assert.deepEqual(saidIn((await runInRepository(call('near.kjb'))).log), ['near']);
  const { failure } = await runInRepository(byName('/Shared', 'Gone'));
  assert.match(failure.cause, /Shared\/Gone.kjb does not exist/);
});

test('jobs that call each other end at the limit of nesting', async () => {
  const files = { 'other.kjb': jobOf(call('main.kjb')) };
  const { failure } = await runKjb({ entries: [call('other.kjb')] }, { files });
  assert.match(failure.cause, /nest past the limit of 50/);
  assert.match((await runKjb({ entries: [call('main.kjb')] })).failure.cause, /cannot call itself/);
});

test('a chain of files that is too deep is refused before anything runs', async () => {
  const link = (_, i) => [`${i}.kjb`, jobOf(call(`${i + 1}.kjb`))];
  const files = Object.fromEntries(Array.from({ length: LIMITS.nesting + 2 }, link));
  await assert.rejects(runKjb({ entries: [call('0.kjb')] }, { files }), {
    code: 'CannotLoad',
    message: /nest past/,
  });
});

test('variables past their limits fail the entry that sets them', async () => {
  const causeOf = async (entries, files) => (await runKjb({ entries }, { files })).failure?.cause;
  const fromFile = { name: 'Set', type: 'SET_VARIABLES', filename: `${HERE}/many.properties` };
  const many = (length) => ({
    'many.properties': Array.from({ length }, (_, i) => `V${i}=x\n`).join(''),
  });
  assert.equal(await causeOf([fromFile], many(LIMITS.variables - 100)), undefined);
  assert.match(
    await causeOf([fromFile], many(LIMITS.variables + 1)),
    /more variables than the limit/,
  );
  const doubling = Array(22).fill(['A', '${A}${A}']);
  const copies = [...'BCDE'].map((name) => [name, '${A}']);
  assert.match(await causeOf([set(['A', 'x'], ...doubling, ...copies)]), /variables .* limit of/);
  const circle = { ...set(['A', '${B}'], ['B', '${A}']), replacevars: false };
  await assert.rejects(causeOf([circle, say('${A}')]), /refers to itself/);
});

test('a transformation cannot give more result rows than the limit', async () => {
  const many = { name: 'Rows', type: 'RowGenerator', limit: LIMITS.resultRows + 1 };
  const files = { 'rows.ktr': ktr({ steps: [many, { name: 'Result', type: 'RowsToResult' }] }) };
  const { failure } = await runKjb({ entries: [call('rows.ktr')] }, { files });
  assert.match(failure.cause, /more rows than the limit of 1000000/);
});
