// Settings of much-used steps that no conformance case sets.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { grid } from '../support/kettle-xml.js';
import { rowsThrough, runKtr } from '../support/run.js';
import { named, runStreams } from '../support/streams.js';

const listing = (type, field, tags) => ({ type, fields: { field }, ...tags });
const regex = (script, tags) => ({
  type: 'RegexEval',
  matcher: 's',
  resultfieldname: 'found',
  script,
  ...tags,
});
const CONCAT = { type: 'ConcatFields', separator: '-', ConcatFields: { targetFieldName: 'all' } };

for (const [about, step, fields, row, expected] of [
  [
    'ConcatFields writes a header, a footer and a last line as rows',
    { ...CONCAT, fields: named('a', 'b'), header: true, footer: true, endedLine: 'end' },
    ['a', 'b'],
    [1, 2],
    [
      [null, null, 'a-b'],
      ['1', '2', '1-2'],
      [null, null, 'a-b'],
      [null, null, 'end'],
    ],
  ],
  [
    'FieldSplitter trims the parts that ask for it',
    listing('FieldSplitter', [{ name: 'a', trimtype: 'both' }, { name: 'b' }], {
      splitfield: 's',
      delimiter: ',',
    }),
    ['s'],
    [' a , b'],
    [['a', ' b']],
  ],
  [
    'IfNull for all fields gives its mask to dates only',
    { type: 'IfNull', replaceAllByValue: '20240131', replaceAllMask: 'yyyyMMdd' },
    ['n:Integer', 'day:Date'],
    [null, null],
    [['20240131', '2024-01-31T00:00:00.000Z']],
  ],
  [
    'IfNull sets empty text everywhere',
    { type: 'IfNull', setEmptyStringAll: true },
    ['s'],
    [null],
    [['']],
  ],
  [
    'IfNull sets empty text by type',
    {
      type: 'IfNull',
      selectValuesType: true,
      valuetypes: { valuetype: { name: 'String', set_type_empty_string: true } },
    },
    ['s', 'n:Integer'],
    [null, null],
    [['', null]],
  ],
  [
    'RegexEval anchors at each line',
    regex('a$\\s^b', { multiline: true }),
    ['s'],
    ['a\nb'],
    [['a\nb', true]],
  ],
  [
    'RegexEval takes CR for a character in Unix lines',
    regex('a.b', { unix: true }),
    ['s'],
    ['a\rb'],
    [['a\rb', true]],
  ],
  [
    'RegexEval finds composed letters',
    regex('\u00e9', { canoneq: true }),
    ['s'],
    ['e\u0301'],
    [['e\u0301', true]],
  ],
  [
    'Constant sets empty text',
    listing('Constant', { name: 'c', type: 'String', set_empty_string: true }),
    ['s'],
    ['a'],
    [['a', '']],
  ],
  [
    'DataGrid has a text for null',
    { type: 'Dummy' },
    [{ name: 'n', type: 'Integer', field_null_if: '-' }],
    ['-'],
    [[null]],
  ],
]) {
  test(about, async () => assert.deepEqual(await rowsThrough(step, fields, [row]), expected));
}

/** The code and description of each row that a step rejects. */
async function rejections(step, fields, rows) {
  const error = {
    source_step: 'Step',
    target_step: 'Bad',
    is_enabled: true,
    codes_valuename: 'code',
    descriptions_valuename: 'why',
  };
  const steps = [
    grid('Rows', fields, rows),
    { name: 'Step', ...step },
    { name: 'Bad', type: 'Dummy' },
  ];
  const outcome = await runKtr({ steps, step_error_handling: { error } });
  assert.equal(outcome.failure, undefined);
  return outcome.rows('Bad').map(([value, why, code]) => ({ value, why, code }));
}

for (const [rule, field, values, bad] of [
  [{ only_null_allowed: true }, 'v', [null, 'a'], 'a KVD015'],
  [{ data_type: 'Integer', data_type_verified: true }, 'v', ['a'], 'a KVD004'],
  [{ end_string: 'z' }, 'v', ['az', 'za'], 'za KVD010'],
  [{ start_string_not_allowed: 'z' }, 'v', ['az', 'za'], 'za KVD011'],
  [
    {
      data_type: 'Number',
      conversion_mask: '#,##0.#',
      decimal_symbol: ',',
      grouping_symbol: '.',
      max_value: '1.000,5',
    },
    'v:Integer',
    [1000, 1002],
    '1002 KVD006',
  ],
]) {
  test(`Validator with ${JSON.stringify(rule)}`, async () => {
    const step = { type: 'Validator', validator_field: { name: 'v', null_allowed: true, ...rule } };
    const rejected = await rejections(
      step,
      [field],
      values.map((value) => [value]),
    );
    assert.deepEqual(
      rejected.map(({ value, code }) => `${value} ${code}`),
      [bad],
    );
  });
}

test('UniqueRowsByHashSet rejects repeats with its own description', async () => {
  const step = {
    type: 'UniqueRowsByHashSet',
    reject_duplicate_row: true,
    error_description: 'again',
  };
  const rejected = await rejections(step, ['v'], [['a'], ['b'], ['a']]);
  assert.deepEqual(
    rejected.map(({ value, why }) => `${value} ${why}`),
    ['a again'],
  );
});

test('SwitchCase reads its values with its own symbols', async () => {
  const formats = { case_value_format: '#,##0.#', case_value_decimal: ',', case_value_group: '.' };
  const cases = { case: { value: '1.000,5', target_step: 'End' } };
  const steps = [
    grid('Rows', ['n:Number'], [[1], [1000.5]]),
    {
      name: 'Step',
      type: 'SwitchCase',
      fieldname: 'n',
      case_value_type: 'Number',
      ...formats,
      cases,
    },
    { name: 'End', type: 'Dummy' },
  ];
  assert.deepEqual((await runKtr({ steps })).rows('End'), [[1000.5]]);
});

const SIZED = { value_type: 'Number', value_length: 9, value_precision: 2 };
const TARGET = { target_name: 'x', target_type: 'Number', target_length: 9, target_precision: 2 };

for (const step of [
  {
    type: 'Calculator',
    calculation: { field_name: 'x', calc_type: 'COPY_FIELD', field_a: 'n', ...SIZED },
  },
  listing('Denormaliser', { field_name: 'n', key_value: 'a', ...TARGET }, { key_field: 'key' }),
]) {
  test(`${step.type} gives a new field its size`, async () => {
    const outcome = await runStreams(step, { Rows: [['key', 'n:Number'], [['a', 1]]] });
    const { length, precision } = outcome.fields('Step').at(-1);
    assert.deepEqual([length, precision], [9, 2]);
  });
}

test('Abort logs the rows below its threshold if it is told to', async () => {
  const step = { type: 'Abort', row_threshold: 5, always_log_rows: true };
  assert.match((await runStreams(step, { Rows: [['s'], [['a']]] })).log, /Row nr 1 : \[a\]/);
});

test('BlockUntilStepsFinish waits for the copy that it names', async () => {
  const waitFor = (CopyNr) => {
    const block = {
      name: 'Block',
      type: 'BlockUntilStepsFinish',
      steps: { step: { name: 'Two', CopyNr } },
    };
    const two = { name: 'Two', type: 'RowGenerator', limit: 3, copies: 2 };
    return runKtr({ steps: [grid('Rows', ['a'], [['x']]), block, two], hops: [['Rows', 'Block']] });
  };
  assert.deepEqual((await waitFor(1)).rows('Block'), [['x']]);
  assert.match((await waitFor(2)).failure.cause, /no such step or copy/);
});
