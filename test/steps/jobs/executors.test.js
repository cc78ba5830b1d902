import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { grid, kjb, ktr } from '../../support/kettle-xml.js';
import { folderWith, runKtr, runPath } from '../../support/run.js';
import { HERE } from '../../support/text-files.js';

const ROWS = grid('Rows', ['key'], [['a'], ['a'], ['b'], ['b'], ['b']]);
const PARAMETER = { parameters: { parameter: { name: 'KEY', default_value: 'none' } } };
const FROM_FIELD = { variablemapping: { variable: 'KEY', field: 'key' } };

/** Gives one result row: the number of rows that it got, and its parameter. */
const COUNTING = ktr({
  info: PARAMETER,
  steps: [
    { name: 'In', type: 'RowsFromResult' },
    { name: 'Count', type: 'GroupBy', fields: { field: { aggregate: 'n', type: 'COUNT_ANY' } } },
    { name: 'Key', type: 'GetVariable', fields: { field: { name: 'key', variable: '${KEY}' } } },
    { name: 'Out', type: 'RowsToResult' },
  ],
});
const FAILING = ktr({
  steps: [
    { name: 'In', type: 'RowsFromResult' },
    { name: 'Fail', type: 'Abort' },
  ],
});
const WRITING = ktr({
  info: PARAMETER,
  steps: [
    { name: 'In', type: 'RowsFromResult' },
    {
      name: 'Write',
      type: 'TextFileOutput',
      file: { name: `${HERE}/\${KEY}`, add_to_result_filenames: true },
    },
  ],
});
const JOB = kjb(
  [{ name: 'Child', type: 'TRANS', filename: `${HERE}/child.ktr` }],
  undefined,
  PARAMETER,
);
const RESULT_ROWS = {
  result_rows_target_step: 'End',
  result_rows_field: [
    { name: 'n', type: 'Integer' },
    { name: 'key', type: 'String' },
  ],
};

const fileOf = (type) => `${HERE}/child.${type === 'JobExecutor' ? 'kjb' : 'ktr'}`;

function execute(type, child, tags) {
  const filename = fileOf(type);
  const steps = [ROWS, { name: 'Run', type, filename, ...tags }, { name: 'End', type: 'Dummy' }];
  return runKtr({ steps }, { files: { 'child.ktr': child, 'child.kjb': JOB } });
}

async function resultLines(type, tags) {
  const outcome = await execute(type, COUNTING, { ...RESULT_ROWS, ...tags });
  assert.equal(outcome.failure, undefined);
  return outcome.rows('End').map((row) => row.join(' '));
}

for (const type of ['TransExecutor', 'JobExecutor']) {
  describe(type, () => {
    test('runs its child for groups of a size, of a field, or once for all', async () => {
      assert.deepEqual(await resultLines(type, { group_size: 2 }), ['2 none', '2 none', '1 none']);
      const byKey = { group_field: 'key', parameters: FROM_FIELD };
      assert.deepEqual(await resultLines(type, byKey), ['2 a', '3 b']);
      assert.deepEqual(await resultLines(type, { group_size: 0 }), ['5 none']);
    });

    test("takes a parameter from the group's own row, as Kettle does", async () => {
      const lines = await resultLines(type, { parameters: FROM_FIELD });
      assert.deepEqual(lines, [type === 'JobExecutor' ? '5 a' : '5 b']);
    });

    test('reports a failed child and goes on', async () => {
      const outcome = await execute(type, FAILING, {
        group_field: 'key',
        execution_result_target_step: 'End',
        execution_result_field: 'success',
        execution_errors_field: 'errors',
        execution_log_text_field: 'log',
      });
      assert.equal(outcome.failure, undefined);
      assert.deepEqual(
        outcome.rows('End').map((row) => row.slice(0, 2)),
        [
          [false, '1'],
          [false, '1'],
        ],
      );
      assert.match(outcome.rows('End')[1][2], /causing abort : \[b\]/);
    });

    test('warns of a failed child that no step hears of', async () => {
      assert.match((await execute(type, FAILING)).log, /its child failed/);
    });

    test("gives the child's result files", async () => {
      const outcome = await execute(type, WRITING, {
        group_field: 'key',
        parameters: FROM_FIELD,
        result_files_target_step: 'End',
        result_files_file_name_field: 'file',
      });
      assert.deepEqual(
        outcome.rows('End').flat(),
        ['a', 'b'].map((name) => `file://${outcome.folder}/${name}`),
      );
    });

    test('gives the listed fields of its result rows even when there are none', async () => {
      const child = ktr({ steps: [{ name: 'In', type: 'RowsFromResult' }] });
      const run = { name: 'Run', type, filename: fileOf(type), ...RESULT_ROWS };
      const join = { name: 'Join', type: 'MergeJoin', join_type: 'LEFT OUTER' };
      const steps = [ROWS, run, { name: 'End', type: 'Dummy' }, grid('Left', ['id'], [['1']])];
      const hops = [
        ['Rows', 'Run'],
        ['Run', 'End'],
        ['End', 'Join'],
        ['Left', 'Join'],
      ];
      const outcome = await runKtr(
        { steps: [...steps, { ...join, step1: 'Left', step2: 'End' }], hops },
        { files: { 'child.ktr': child, 'child.kjb': JOB } },
      );
      assert.deepEqual(outcome.rows('Join'), [['1', null, null]]);
    });

    test('keeps rows together until the group time has passed', async () => {
      assert.deepEqual(await resultLines(type, { group_time: 3_600_000 }), ['5 none']);
      const pause = { name: 'Pause', type: 'RowGenerator', never_ending: true, interval_in_ms: 5 };
      const run = { name: 'Run', type, filename: fileOf(type), group_time: 1, ...RESULT_ROWS };
      const end = { name: 'End', type: 'Abort', row_threshold: 1, abort_option: 'ABORT' };
      const files = { 'child.ktr': COUNTING, 'child.kjb': JOB };
      // The source never ends, so only the time can have closed these groups.
      const outcome = await runKtr({ steps: [pause, run, end] }, { files });
      assert.equal(outcome.rows('End').length, 2);
    });

    test("counts the lines of the steps that the child's log settings name", async () => {
      const field = { id: 'LINES_WRITTEN', subject: 'In' };
      const steps = [{ name: 'In', type: 'RowsFromResult' }];
      const child = ktr({ info: { log: { 'trans-log-table': { field } } }, steps });
      const outcome = await execute(type, child, {
        group_field: 'key',
        execution_result_target_step: 'End',
        execution_lines_read_field: 'read',
        execution_lines_written_field: 'written',
      });
      assert.deepEqual(outcome.rows('End').map(String), ['0,2', '0,3']);
    });

    test('names a child that is missing', async () => {
      const { failure } = await execute(type, COUNTING, { filename: `${HERE}/absent` });
      assert.match(`${failure.file} ${failure.cause}`, /absent/);
    });
  });
}

test('TransExecutor can pass its own rows on', async () => {
  const outcome = await execute('TransExecutor', COUNTING, {
    group_size: 2,
    executors_output_step: 'End',
  });
  assert.deepEqual(outcome.rows('End'), outcome.rows('Rows'));
});

test('JobExecutor refuses result rows of other types than it lists', async () => {
  const listed = { ...RESULT_ROWS, result_rows_field: { name: 'n', type: 'Date' } };
  const { failure } = await execute('JobExecutor', COUNTING, listed);
  assert.match(failure.cause, /have Integer here, not Date/);
});

test('a child in another folder has that as its own, and sets variables in the calling job', async () => {
  const child = ktr({
    steps: [
      {
        name: 'Folder',
        type: 'GetVariable',
        fields: { field: { name: 'folder', variable: HERE } },
      },
      {
        name: 'Set',
        type: 'SetVariable',
        fields: {
          field: { field_name: 'folder', variable_name: 'SEEN', variable_type: 'PARENT_JOB' },
        },
      },
    ],
  });
  const run = {
    name: 'Run',
    type: 'TransExecutor',
    filename: `${HERE}/sub/child.ktr`,
    parameters: { inherit_all_vars: true },
  };
  const job = kjb([
    { name: 'Parent', type: 'TRANS', filename: `${HERE}/parent.ktr` },
    { name: 'Show', type: 'WRITE_TO_LOG', loglevel: 'Basic', logmessage: 'seen ${SEEN}' },
  ]);
  const folder = folderWith({
    'main.kjb': job,
    'parent.ktr': ktr({ steps: [ROWS, run] }),
    'sub/child.ktr': child,
  });
  const { log } = await runPath(`${folder}/main.kjb`);
  assert.match(log, /seen file:.*\/sub$/m);
  assert.doesNotMatch(log, /child failed/);
});
