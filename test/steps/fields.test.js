import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import { grid } from '../support/kettle-xml.js';
import { rowsThrough, runKtr } from '../support/run.js';

const listing = (type, field, tags) => ({ type, fields: { field }, ...tags });
const rule = (type, tags) => listing(type, { in_stream_name: 's', ...tags });
const run = (step, fields, rows) =>
  runKtr({ steps: [grid('Rows', fields, rows), { name: 'Step', ...step }] });
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const SHA256 = {
  checksumtype: 'SHA-256',
  resultfieldName: 'sum',
  resultType: 'hexadecimal',
  compatibilityMode: false,
};
const concat = (field, tags, removeSelectedFields) =>
  listing('ConcatFields', field, {
    separator: '-',
    ConcatFields: { targetFieldName: 'all', removeSelectedFields },
    ...tags,
  });

for (const [about, step, row, expected] of [
  [
    'ReplaceString finds whole words in any case',
    rule('ReplaceString', { replace_string: 'a.', replace_by_string: 'x', whole_word: 'yes' }),
    ['A.b ab', 1],
    ['xb ab', '1'],
  ],
  [
    'ReplaceString takes groups and the flags of Kettle 9',
    rule('ReplaceString', {
      use_regex: true,
      replace_string: '(\\d)(\\d)',
      replace_by_string: '$2$1',
    }),
    ['1234', 1],
    ['2143', '1'],
  ],
  [
    'StringOperations cuts a left filler at its start',
    rule('StringOperations', { padding_type: 'left', pad_char: 'xy', pad_len: 4 }),
    ['a', 1],
    ['yxya', '1'],
  ],
  [
    'StringOperations takes the labels of Kettle 9',
    rule('StringOperations', {
      digits: 'remove',
      mask_xml: 'Escape SQL',
      remove_special_characters: 'space',
    }),
    ["a '1", 1],
    ["a''", '1'],
  ],
  [
    'FieldSplitter keeps text after an open enclosure',
    listing('FieldSplitter', [{ name: 'a' }, { name: 'b' }], {
      splitfield: 's',
      delimiter: ',',
      enclosure: '"',
    }),
    ['x,"y,z', 1],
    ['x', '"y,z', '1'],
  ],
  [
    'FieldSplitter applies null-if and defaults',
    listing(
      'FieldSplitter',
      [
        { name: 'a', type: 'Integer', nullif: 'n/a' },
        { name: 'n', type: 'Integer', ifnull: 7 },
      ],
      { splitfield: 's', delimiter: ',' },
    ),
    ['N/A ', 1],
    [null, '7', '1'],
  ],
  ['IfNull fills all fields', { type: 'IfNull', replaceAllByValue: '0' }, ['', ''], ['0', '0']],
  [
    'ValueMapper maps to null',
    listing('ValueMapper', { source_value: 1 }, { field_to_use: 'n' }),
    ['a', 1],
    ['a', null],
  ],
  [
    'CheckSum separates fields and passes over null bytes',
    { type: 'CheckSum', ...SHA256, evaluationMethod: 'BYTES', fieldSeparatorString: '|' },
    ['', 1],
    [null, '1', sha256('|1')],
  ],
  [
    'ConcatFields removes its sources and writes a text for null',
    concat(
      [
        { name: 'n', format: '00' },
        { name: 's', nullif: '?' },
      ],
      {},
      true,
    ),
    ['', 1],
    ['01-?'],
  ],
  [
    'ConcatFields joins all fields through its encoding',
    concat([], { encoding: 'ISO-8859-1' }),
    ['é中', 1],
    ['é中', '1', 'é?-1'],
  ],
]) {
  test(about, async () =>
    assert.deepEqual(await rowsThrough(step, ['s', 'n:Integer'], [row]), [expected]),
  );
}

for (const [about, step, cause] of [
  [
    'a replacement that names no group',
    rule('ReplaceString', { replace_string: 'a', replace_by_string: '$5' }),
    /\$5 names no group/,
  ],
  [
    'a malformed pattern',
    { type: 'RegexEval', script: '(', matcher: 's', resultfieldname: 'r' },
    /is malformed/,
  ],
  [
    'a copy between types',
    listing('SetValueField', { name: 's', replaceby: 'n' }),
    /of type Integer/,
  ],
  [
    'a field that is set twice',
    listing('SetValueConstant', [{ name: 's' }, { name: 'S' }]),
    /more than once/,
  ],
  [
    'a broken rule with no error hop',
    { type: 'Validator', validator_field: { name: 's', min_length: 2 } },
    /"a" is shorter than 2/,
  ],
]) {
  test(`${step.type} fails on ${about}`, async () => {
    const { failure } = await run(step, ['s', 'n:Integer'], [['a', 1]]);
    assert.match(failure.cause, cause);
  });
}

test('what is not built is refused', async () => {
  for (const step of [
    concat([], { header: true, file: { splitevery: 5 } }),
    listing('SystemInfo', { name: 'x', type: 'phase of the moon' }),
  ]) {
    await assert.rejects(run(step, ['s'], []), { code: 'Unsupported' });
  }
});

test('CloneRow and SplitFieldToRows number their rows across batches', async () => {
  const clones = await rowsThrough(
    { type: 'CloneRow', nrclones: 5000, addclonenum: true, clonenumfield: 'n' },
    ['s'],
    [['a'], ['b']],
  );
  assert.deepEqual(
    [clones.length, clones[5000], clones[5001]],
    [10_002, ['a', '5000'], ['b', '0']],
  );
  const split = {
    type: 'SplitFieldToRows3',
    splitfield: 's',
    delimiter: '\\s+',
    delimiter_is_regex: true,
    newfield: 'part',
    rownum: true,
    rownum_field: 'n',
  };
  const parts = await rowsThrough(split, ['s'], [['a  '.repeat(4999) + 'a'], ['b']]);
  assert.deepEqual(parts.at(-1), ['b', 'b', '5001']);
});

test('SystemInfo reads a pinned clock', async () => {
  const expected = {
    'system date (fixed)': '2024-03-31T10:00:00.000Z',
    'system date (variable)': '2024-03-31T10:00:00.000Z',
    'last month end': '2024-02-29T23:59:59.999Z',
    'this week open end': '2024-04-05T23:59:59.999Z',
    'prev quarter start': '2023-10-01T00:00:00.000Z',
    'next year end': '2025-12-31T23:59:59.999Z',
    'transformation name': 'test',
    'previous result nr errors': '0',
  };
  const step = listing(
    'SystemInfo',
    Object.keys(expected).map((type) => ({ name: type, type })),
  );
  const options = { pinnedClock: Date.UTC(2024, 2, 31, 10) };
  const outcome = await runKtr({ steps: [{ name: 'Now', ...step }] }, { options });
  assert.deepEqual(outcome.rows('Now'), [Object.values(expected)]);
});
