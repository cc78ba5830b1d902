import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { findTarget, INJECTION_KEYS } from '../../../dist/runner/steps/jobs/injection/keys.js';
import { findStep } from '../../../dist/runner/steps/registry.js';
import { grid, ktr, xml } from '../../support/kettle-xml.js';
import { runKtr, runPath } from '../../support/run.js';
import { fieldTags, HERE } from '../../support/text-files.js';

const SALES = grid(
  'Sales',
  ['shop', 'sum:Integer'],
  [
    ['a', 1],
    ['a', 2],
    ['b', 5],
  ],
);

/** Injects into the template's last step. A key's list comes as rows, and its text as a constant. */
function injectInto(template, keys, tags, files) {
  const target = template.at(-1).name;
  const fromRows = Object.entries(keys).filter(([, values]) => Array.isArray(values));
  const sources = fromRows.map(([key, values]) =>
    grid(
      key,
      ['value'],
      values.map((one) => [one]),
    ),
  );
  const mapping = Object.entries(keys).map(([key, values]) => ({
    target_step_name: target,
    target_attribute_key: key,
    ...(Array.isArray(values)
      ? { source_step: key, source_field: 'value' }
      : { source_field: values }),
  }));
  const step = {
    name: 'Inject',
    type: 'MetaInject',
    filename: `${HERE}/template.ktr`,
    source_step: target,
    mappings: { mapping },
    ...tags,
  };
  const hops = [...sources.map(({ name }) => [name, 'Inject']), ['Inject', 'End']];
  const steps = [...sources, step, { name: 'End', type: 'Dummy' }];
  return runKtr({ steps, hops }, { files: { 'template.ktr': ktr({ steps: template }), ...files } });
}

const CONDITION = xml({
  condition: { leftvalue: 'sum', function: '>', value: { type: 'Integer', text: 1 } },
});

for (const [step, keys, lines] of [
  [{ type: 'FilterRows' }, { CONDITION }, ['a 2', 'b 5']],
  [
    { type: 'GroupBy', fields: { field: Array(3).fill({ aggregate: 'old', type: 'COUNT_ANY' }) } },
    {
      GROUP_FIELDNAME: ['shop'],
      AGG_FIELDNAME: ['x', 'y'],
      AGG_SUBJECT: 'sum',
      AGG_TYPE: ['SUM', 'MAX'],
    },
    ['a 3 2', 'b 5 5'],
  ],
  [
    { type: 'MemoryGroupBy' },
    { AGGREGATEFIELD: ['x', 'y'], SUBJECTFIELD: 'sum', AGGREGATETYPE: ['1', '16'] },
    ['8 3'],
  ],
  [
    { type: 'ReplaceString' },
    { FIELD_IN_STREAM: ['shop'], USE_REGEX: 'true', REPLACE_STRING: '^.', REPLACE_BY: '$0$0' },
    ['aa 1', 'aa 2', 'bb 5'],
  ],
  [
    { type: 'Denormaliser', key_field: 'shop' },
    {
      NAME: 'sum',
      KEY_VALUE: ['a', 'b'],
      TARGET_NAME: ['x', 'y'],
      TARGET_TYPE: 'Integer',
      TARGET_AGGREGATION: 'SUM',
    },
    ['3 5'],
  ],
]) {
  test(`injects into ${step.type}`, async () => {
    const outcome = await injectInto([SALES, { name: 'Step', ...step }], keys);
    assert.equal(outcome.failure, undefined);
    assert.deepEqual(
      outcome.rows('End').map((row) => row.join(' ')),
      lines,
    );
  });
}

test('injects the layout of a CSV file', async () => {
  const csv = {
    name: 'Read',
    type: 'CsvInput',
    filename: `${HERE}/in.csv`,
    fields: fieldTags('x', 'y', 'z'),
  };
  const keys = {
    DELIMITER: ';',
    HEADER_PRESENT: 'Y',
    FIELD_NAME: ['id', 'label'],
    FIELD_TYPE: ['Integer', 'String'],
  };
  const outcome = await injectInto([csv], keys, {}, { 'in.csv': 'id;label\n07;seven\n' });
  assert.deepEqual(outcome.rows('End'), [['7', 'seven']]);
});

test("injects a DataGrid's cells line after line", async () => {
  const outcome = await injectInto([SALES], {
    DATA_VALUE: [...'123456'],
    NAME: [...'xyz'],
    TYPE: 'String',
  });
  assert.deepEqual(outcome.rows('End'), [[...'123'], [...'456']]);
});

test('injects lenient conversion into SelectValues', async () => {
  const template = [grid('Rows', ['n'], [['12 kg']]), { name: 'Step', type: 'SelectValues' }];
  const keys = { META_NAME: ['n'], META_TYPE: 'Integer', META_LENIENT_STRING_TO_NUMBER: 'Y' };
  assert.deepEqual((await injectInto(template, keys)).rows('End'), [['12']]);
});

test('saves a transformation that runs by itself, with injected text kept as text', async () => {
  const text = '</value> & <b>';
  const saving = { no_execution: true, target_file: `${HERE}/saved.ktr` };
  const template = [SALES, { name: 'Step', type: 'SetValueConstant' }];
  const outcome = await injectInto(template, { FIELD_NAME: 'shop', REPLACE_VALUE: text }, saving);
  assert.equal(outcome.metrics('End').read, 0);
  const saved = await runPath(path.join(outcome.folder, 'saved.ktr'));
  assert.deepEqual(saved.rows('Step')[0], [text, '1']);
});

test('a key that is not built is refused before the run', async () => {
  await assert.rejects(injectInto([SALES], { COLOUR: 'red' }), /injecting COLOUR into DataGrid/);
});

test('every key sets a tag that its step knows', async () => {
  const strays = [];
  for (const [type, keys] of Object.entries(INJECTION_KEYS)) {
    const settings = Object.values((await findStep(type))?.settings ?? {});
    const known = settings.flatMap(({ tags }) => tags.map((tag) => tag.path));
    for (const key of settings.length > 0 ? Object.keys(keys) : []) {
      const { list = '', tag } = findTarget(type, key);
      if (!known.includes(path.posix.join(list, tag))) strays.push(`${type} ${key}`);
    }
  }
  assert.deepEqual(strays, []);
});
