import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid } from '../support/kettle-xml.js';
import { folderWith, rowsThrough, runKtr } from '../support/run.js';

const run = (step, fields, rows) =>
  runKtr({ steps: [grid('Rows', fields, rows), { name: 'Step', ...step }] });

function calculator(calc_type, value_type, tags) {
  const line = { field_name: 'r', calc_type, field_a: 'a', field_b: 'b', value_type };
  return { type: 'Calculator', calculation: { ...line, conversion_mask: null, ...tags } };
}

const DATE = 'Date:yyyy-MM-dd';

for (const [name, types, operands, type, expected] of [
  ['MULTIPLY', ['String', 'Integer'], ['ab', 3], 'String', 'ababab'],
  ['MULTIPLY', ['BigNumber', 'BigNumber'], ['1.50', '0.25'], 'BigNumber', '0.375'],
  ['DIVIDE', ['BigNumber', 'Integer'], [2, 3], 'BigNumber', '0.6666666666666667'],
  ['ADD', ['Integer', 'String'], [1, '2'], 'String', '3'],
  ['ADD', ['Boolean', 'Boolean'], ['N', 'Y'], 'Boolean', true],
  ['REMAINDER', ['Integer', 'Number'], [-7, 2.5], 'Number', -2],
  ['COMBINATION_2', ['Integer', 'Integer'], [3, 4], 'Integer', '5'],
  ['ROUND_2', ['Integer', 'Integer'], [-150, -2], 'Integer', '-100'],
  ['CEIL', ['BigNumber', 'String'], ['9007199254740992.5', ''], 'None', '9007199254740993'],
  ['ADD_DAYS', [DATE, 'Integer'], ['2024-01-01', ''], 'Date', null],
  ['ADD_MONTHS', [DATE, 'Integer'], ['2024-01-31', 1], 'None', '2024-02-29T00:00:00.000Z'],
  [
    'ADD_TIME_TO_DATE',
    [DATE, 'String'],
    ['2024-01-01', '10:30:00'],
    'Date',
    '2024-01-01T10:30:00.000Z',
  ],
  ['YEAR_OF_DATE_ISO8601', [DATE, 'String'], ['2021-01-03', ''], 'Integer', '2020'],
  ['DATE_WORKING_DIFF', [DATE, DATE], ['2024-01-01', '2024-01-31'], 'Integer', '-23'],
  ['LEVENSHTEIN_DISTANCE', ['String', 'String'], ['kitten', 'sitting'], 'Integer', '3'],
  ['SOUNDEX', ['String', 'String'], ['Robert', ''], 'String', 'R163'],
  ['MD5', ['String', 'String'], ['/no/such/file', ''], 'String', null],
]) {
  test(`Calculator ${name} of ${types.join(' and ')}`, async () => {
    const [row] = await rowsThrough(
      calculator(name, type),
      [`a:${types[0]}`, `b:${types[1]}`],
      [operands],
    );
    assert.equal(row[2], expected);
  });
}

test('Calculator reads files, and can insist that they exist', async () => {
  const folder = folderWith({ marked: Buffer.from('fffe6100', 'hex') });
  const step = { ...calculator('GET_FILE_ENCODING', 'String'), failIfNoFile: true };
  const [row] = await rowsThrough(step, ['a', 'b'], [[`${folder}/marked`]]);
  assert.equal(row[2], 'UTF-16LE');
  const { failure } = await run(step, ['a', 'b'], [[`${folder}/gone`]]);
  assert.match(failure.cause, /there is no file/);
});

test('Calculator gives a file without mask tags the old formats', async () => {
  const outcome = await run(
    calculator('ADD', 'Number', { conversion_mask: undefined }),
    ['a:Number', 'b:Number'],
    [[1, 2]],
  );
  assert.equal(outcome.fields('Step')[2].mask, '0.0');
});

test('a failed calculation names its row and field', async () => {
  const { failure } = await run(
    calculator('DIVIDE', 'Integer'),
    ['a:Integer', 'b:Integer'],
    [
      [1, 1],
      [1, 0],
    ],
  );
  assert.deepEqual(
    [failure.step, failure.row, failure.field, failure.cause],
    ['Step', 2, 'r', 'division by zero'],
  );
});

test('an unknown calculation is refused', async () => {
  await assert.rejects(run(calculator('CUBE', 'Number'), ['a'], []), {
    code: 'Unsupported',
    message: /CUBE/,
  });
});

test('SelectValues names the first row that does not convert', async () => {
  const meta = ['a', 'b'].map((name) => ({ name, type: 'Integer' }));
  const { failure } = await run(
    { type: 'SelectValues', fields: { meta } },
    ['a', 'b'],
    [
      [1, 1],
      [1, 'x'],
      ['y', 1],
    ],
  );
  assert.deepEqual([failure.row, failure.field], [2, 'b']);
});

test('Constant carries formats over to later lines, and reads leniently', async () => {
  const field = [
    { name: 'a', type: 'Date', format: 'dd.MM.yyyy', nullif: '32.01.2024' },
    { name: 'b', type: 'Date', nullif: '01.03.2024' },
    { name: 'c', type: 'Number', decimal: ',', group: '.', nullif: '1.000,5 kg' },
  ];
  assert.deepEqual(await rowsThrough({ type: 'Constant', fields: { field } }, ['s'], [['x']]), [
    ['x', '2024-02-01T00:00:00.000Z', '2024-03-01T00:00:00.000Z', 1000.5],
  ]);
});

test('Sequence counts past 2^53, and refuses a shared counter with other settings', async () => {
  const step = {
    type: 'Sequence',
    valuename: 'n',
    use_counter: true,
    start_at: 2 ** 53 - 1,
    increment_by: 2,
    max_value: 0,
  };
  assert.deepEqual(await rowsThrough(step, ['s'], [['a'], ['b']]), [
    ['a', '9007199254740991'],
    ['b', '9007199254740993'],
  ]);
  const { failure } = await runKtr({
    steps: [grid('Rows', ['s'], []), { name: 'A', ...step }, { name: 'B', ...step, start_at: 1 }],
  });
  assert.match(failure.cause, /counter n with other settings/);
});

test('a RowGenerator that never ends gives each row the time of the last, until it is stopped', async () => {
  const outcome = await runKtr({
    steps: [
      {
        name: 'Ticks',
        type: 'RowGenerator',
        limit: 1,
        never_ending: true,
        interval_in_ms: 1,
        row_time_field: 'now',
        last_time_field: 'last',
      },
      { name: 'Stop', type: 'Abort', row_threshold: 1, abort_with_error: false },
    ],
  });
  const [first, second] = outcome.rows('Stop');
  assert.equal(outcome.failure, undefined);
  assert.deepEqual([first[1], second[1]], [null, first[0]]);
});

test('SwitchCase sends a value that is listed twice to both targets', async () => {
  const targets = ['A', 'B'];
  const cases = { case: targets.map((target_step) => ({ value: 'x', target_step })) };
  const outcome = await runKtr({
    steps: [
      grid('Rows', ['s'], [['x'], ['y']]),
      { name: 'Switch', type: 'SwitchCase', fieldname: 's', cases },
      ...targets.map((name) => ({ name, type: 'Dummy' })),
    ],
    hops: [['Rows', 'Switch'], ...targets.map((name) => ['Switch', name])],
  });
  assert.deepEqual(targets.map(outcome.rows), [[['x']], [['x']]]);
});

test('FilterRows fails on a field that is not there', async () => {
  const compare = { condition: { leftvalue: 'gone', function: 'IS NULL' } };
  const { failure } = await run({ type: 'FilterRows', compare }, ['s'], [['x']]);
  assert.equal(failure.field, 'gone');
});
