import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid, ktr } from '../../support/kettle-xml.js';
import { runKtr } from '../../support/run.js';
import { HERE } from '../../support/text-files.js';

const input = (name, ...names) => ({
  name,
  type: 'MappingInput',
  fields: { field: names.map((one) => ({ name: one, type: 'String' })) },
});
const output = (name) => ({ name, type: 'MappingOutput' });
const dummy = (name) => ({ name, type: 'Dummy' });
const mapping = (type, mappings) => ({
  name: 'Map',
  type,
  filename: `${HERE}/child.ktr`,
  mappings,
});
const withChild = (child) => ({ files: { 'child.ktr': ktr(child) } });

const GREETING = {
  info: { parameters: { parameter: { name: 'WORD', default_value: 'default' } } },
  steps: [
    input('In', 'who'),
    { name: 'Word', type: 'GetVariable', fields: { field: { name: 'word', variable: '${WORD}' } } },
    output('Out'),
  ],
};
const NAMES = grid('Rows', ['name'], [['Ann'], ['Bo']]);
const RENAME = { connector: { parent: 'name', child: 'who' } };

for (const type of ['Mapping', 'SimpleMapping']) {
  test(`${type} renames fields on the way in, and back and further on the way out`, async () => {
    const step = mapping(type, {
      input: { mapping: { ...RENAME, rename_on_output: true } },
      output: { mapping: { connector: { parent: 'word', child: 'greeting' } } },
      parameters: { variablemapping: { variable: 'WORD', input: 'hello' } },
    });
    const outcome = await runKtr({ steps: [NAMES, step, dummy('End')] }, withChild(GREETING));
    assert.deepEqual(
      outcome.fields('End').map(({ name }) => name),
      ['name', 'greeting'],
    );
    assert.deepEqual(outcome.rows('End'), [
      ['Ann', 'hello'],
      ['Bo', 'hello'],
    ]);
  });

  test(`${type} names a field that its child needs and does not get`, async () => {
    const steps = [NAMES, mapping(type, {}), dummy('End')];
    const { failure } = await runKtr({ steps }, withChild(GREETING));
    assert.equal(failure.field, 'who');
    assert.match(failure.file, /child\.ktr$/);
  });
}

for (const [inherits, word] of [
  [true, 'inherited'],
  [false, 'default'],
]) {
  test(`a child's parameter is "${word}" if inheriting is ${inherits}`, async () => {
    const step = mapping('Mapping', {
      input: { mapping: RENAME },
      parameters: { inherit_all_vars: inherits },
    });
    const info = { parameters: { parameter: { name: 'WORD', default_value: 'inherited' } } };
    const outcome = await runKtr({ info, steps: [NAMES, step, dummy('End')] }, withChild(GREETING));
    assert.equal(outcome.rows('End')[0][1], word);
  });
}

test('a Mapping streams two long inputs from one source through a lookup', async () => {
  const lookup = {
    key: { name: 'n', field: 'n' },
    value: { name: 'n', rename: 'found', type: 'Integer' },
  };
  const child = {
    steps: [
      input('Main'),
      input('Side'),
      { name: 'Find', type: 'StreamLookup', from: 'Side', lookup },
      output('Out'),
    ],
    hops: [
      ['Main', 'Find'],
      ['Side', 'Find'],
      ['Find', 'Out'],
    ],
  };
  const counter = {
    valuename: 'n',
    use_counter: true,
    start_at: 1,
    increment_by: 1,
    max_value: 999_999,
  };
  const inputs = [
    { input_step: 'A', output_step: 'Main' },
    { input_step: 'B', output_step: 'Side' },
  ];
  const parent = {
    info: { size_rowset: 10 },
    steps: [
      { name: 'Rows', type: 'RowGenerator', limit: 30_000 },
      { name: 'Count', type: 'Sequence', distribute: false, ...counter },
      ...[dummy('A'), dummy('B'), mapping('Mapping', { input: { mapping: inputs } }), dummy('End')],
    ],
    hops: [
      ['Rows', 'Count'],
      ['Count', 'A'],
      ['Count', 'B'],
      ['A', 'Map'],
      ['B', 'Map'],
      ['Map', 'End'],
    ],
  };
  const rows = (await runKtr(parent, withChild(child))).rows('End');
  assert.equal(rows.length, 30_000);
  assert.ok(rows.every(([n, found]) => n === found));
});

test('each output of a Mapping goes to its own step', async () => {
  const condition = { leftvalue: 'name', function: '=', value: { type: 'String', text: 'Bo' } };
  const split = {
    type: 'FilterRows',
    send_true_to: 'Yes',
    send_false_to: 'No',
    compare: { condition },
  };
  const child = {
    steps: [input('In', 'name'), { name: 'Split', ...split }, output('Yes'), output('No')],
    hops: [
      ['In', 'Split'],
      ['Split', 'Yes'],
      ['Split', 'No'],
    ],
  };
  const outputs = [
    { input_step: 'Yes', output_step: 'A' },
    { input_step: 'No', output_step: 'B' },
  ];
  const parent = {
    steps: [NAMES, mapping('Mapping', { output: { mapping: outputs } }), dummy('A'), dummy('B')],
    hops: [
      ['Rows', 'Map'],
      ['Map', 'A'],
      ['Map', 'B'],
    ],
  };
  const outcome = await runKtr(parent, withChild(child));
  assert.deepEqual([outcome.rows('A'), outcome.rows('B')], [[['Bo']], [['Ann']]]);
});

test('a child with no input step is a source of rows', async () => {
  const steps = [mapping('Mapping', { input: { mapping: { main_path: true } } }), dummy('End')];
  const outcome = await runKtr({ steps }, withChild({ steps: [NAMES, output('Out')] }));
  assert.deepEqual(outcome.rows('End'), [['Ann'], ['Bo']]);
});

test('a step after a Mapping aggregates when no rows come', async () => {
  const count = {
    name: 'Count',
    type: 'GroupBy',
    give_back_row: true,
    fields: { field: { aggregate: 'n', subject: 'word', type: 'COUNT_ALL' } },
  };
  const steps = [grid('Rows', ['who'], []), mapping('SimpleMapping', {}), count];
  assert.deepEqual((await runKtr({ steps }, withChild(GREETING))).rows('Count'), [['0']]);
});

test('a Mapping that calls itself stops at the limit of nesting', async () => {
  const steps = [mapping('Mapping', {}), output('Out')];
  const { failure } = await runKtr({ steps }, withChild({ steps }));
  assert.match(failure.cause, /nest past the limit/);
});

test('MappingInput can put its own fields first and the others by name', async () => {
  const { fields, ...port } = input('In', 'm');
  const child = {
    steps: [{ ...port, fields: { ...fields, select_unspecified: true } }, output('Out')],
  };
  const steps = [grid('Rows', [...'zma'], [[...'zma']]), mapping('Mapping', {}), dummy('End')];
  assert.deepEqual((await runKtr({ steps }, withChild(child))).rows('End'), [[...'maz']]);
});

test('a mapping that gets no rows still gives its fields to an outer join', async () => {
  const step = mapping('SimpleMapping', { input: { mapping: RENAME } });
  const join = { name: 'Join', type: 'MergeJoin', join_type: 'LEFT OUTER' };
  const steps = [grid('None', ['name'], []), step, NAMES, { ...join, step1: 'Rows', step2: 'Map' }];
  const hops = [
    ['None', 'Map'],
    ['Map', 'Join'],
    ['Rows', 'Join'],
  ];
  const outcome = await runKtr({ steps, hops }, withChild(GREETING));
  assert.deepEqual(
    outcome.fields('Join').map(({ name }) => name),
    ['name', 'who', 'word'],
  );
});
