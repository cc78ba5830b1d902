import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { grid, ktr } from '../support/kettle-xml.js';
import { call, generator, inlineJob, kjb, ONE_POD, shell } from './support/jobs.js';
import { Space } from './support/space.js';

const END = { name: 'End', type: 'Dummy' };
const convert = {
  name: 'Convert',
  type: 'SelectValues',
  fields: {
    meta: { name: 'amount', rename: 'amount', type: 'Integer', length: -2, precision: -2 },
  },
};
const files = {
  'empty.ktr': ktr({ steps: [generator('Rows', 0), END] }),
  'dirty.ktr': ktr({
    steps: [grid('Rows', ['amount'], [['1'], ['two'], ['three']]), convert, END],
    step_error_handling: {
      error: { source_step: 'Convert', target_step: 'End', is_enabled: true },
    },
  }),
};
const job = kjb(
  [
    call('Empty', 'empty.ktr'),
    call('Dirty', 'dirty.ktr'),
    shell('Broken', 'exit 1'),
    shell('Shrug', 'true'),
  ],
  [
    ['START', 'Empty'],
    ['Empty', 'Dirty'],
    ['Dirty', 'Broken'],
    ['Broken', 'Shrug', 'failure'],
  ],
);
let space;

before(async () => {
  space = await Space.create('warnings');
});

after(() => space?.remove());

describe('warnings', { concurrency: 2 }, () => {
  test('a run that succeeds with failed entries, rejected rows and no data says so', async () => {
    const status = await space.run('green', inlineJob(job, ONE_POD, files));
    assert.equal(
      status.message,
      'The run has succeeded, but "Broken" failed; "Dirty" rejected 2 of its rows; "Empty" moved no rows',
    );
    assert.match(
      await space.kubectl(['get', 'etljob', 'green']),
      /Succeeded.*FailedEntries.*RejectedRows.*NoData/,
    );
  });

  test('failOn fails it, except for what an entry tolerates, until a person lets it pass', async () => {
    const spec = {
      ...ONE_POD,
      failOn: ['FailedEntries', 'NoData'],
      entries: [{ name: 'Broken', tolerate: ['FailedEntries'] }],
      retry: { limit: 1 },
    };
    const { failure, retries } = await space.run('strict', inlineJob(job, spec, files));
    assert.deepEqual([failure.reason, retries], ['NoData', undefined]);

    await space.patch('strict', { failOn: null });
    await space.request('strict', 'retry');
    const status = await space.finished('strict');
    assert.deepEqual([status.phase, status.warnings], ['Succeeded', ['RejectedRows', 'NoData']]);
    assert.ok(status.entries.every(({ attempts }) => attempts === 1));
  });
});
