import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { failed } from '../../dist/runner/errors.js';
import { SpillFile } from '../../dist/runner/files/spill-file.js';
import { passOn, runEngine } from './engine.js';

const info = { size_rowset: 10 };
const count = (rows) => ({ name: 'Count', type: 'Count', rows });
const ENDLESS = count(2_000_000_000);
const named = (...types) => types.map((type) => ({ name: type, type }));
const range = (length) => Array.from({ length }, (_, id) => id);

/** A step that passes rows on, and notes the phases that it is taken through. */
function witness(phases) {
  return {
    initialise({ run }) {
      run.onClose(() => phases.push('close'));
      run.onCommit(() => phases.push('commit'));
      run.onFinish(() => phases.push('finish'));
    },
    run: (step) => passOn(step),
  };
}

const RejectOdd = {
  errorHop: true,
  async run(step) {
    for await (const batch of step.input) {
      const isEven = (row) => batch.columns[0].get(row) % 2 === 0;
      for (const row of range(batch.length).filter((one) => !isEven(one))) {
        step.reject(batch, row, failed('it is odd', { field: 'id' }), { code: 'ODD' });
      }
      await step.output.send(batch.filter(isEven));
    }
  },
};

function withErrorHop(rows, limits) {
  const fields = {
    descriptions_valuename: 'why',
    fields_valuename: 'where',
    codes_valuename: 'code',
  };
  const error = {
    source_step: 'RejectOdd',
    target_step: 'Hoard',
    is_enabled: true,
    ...fields,
    ...limits,
  };
  return { steps: [count(rows), ...named('RejectOdd', 'Hoard')], step_error_handling: { error } };
}

for (const placement of ['single', 'per-step']) {
  const run = (transformation, types, signal) =>
    runEngine({ info, ...transformation }, { placement, types, signal });

  /** Runs an endless source, a witness, and a step that does `act` at its first batch. */
  async function interrupt(act, signal) {
    const phases = [];
    const Actor = {
      async run(step) {
        await step.input.hasRows();
        act(step);
        await passOn(step);
      },
    };
    const steps = [ENDLESS, ...named('Witness', 'Actor')];
    return { ...(await run({ steps }, { Witness: witness(phases), Actor }, signal)), phases };
  }

  describe(`stops (${placement})`, () => {
    test('an error halts every step, and nothing is finished', async () => {
      const { failure, phases } = await interrupt(() => assert.fail('broken'));
      assert.deepEqual([failure.step, failure.cause, phases], ['Actor', 'broken', ['close']]);
    });

    test('an abort halts every step, and the run finishes', async () => {
      const { failure, phases } = await interrupt((step) => step.run.stop('abort'));
      assert.deepEqual([failure, phases], [undefined, ['finish', 'commit', 'close']]);
    });

    test('after a safe stop every row that left the source arrives', async () => {
      const { failure, phases, rows } = await interrupt((step) => step.run.stop('safe'));
      assert.deepEqual([failure, phases], [undefined, ['finish', 'commit', 'close']]);
      assert.ok(rows('Count').length > 0);
      assert.deepEqual(rows('Actor'), rows('Count'));
    });

    test("a signal's reason is the failure", async () => {
      const controller = new AbortController();
      const { failure, phases } = await interrupt(
        () => controller.abort(new Error('enough')),
        controller.signal,
      );
      assert.deepEqual([failure.cause, phases], ['enough', ['close']]);
    });

    test('no row moves if a step cannot initialise', async () => {
      const Late = { initialise: () => sleep(20).then(() => assert.fail('no connection')) };
      const { failure, rows } = await run({ steps: [count(3), ...named('Late')] }, { Late });
      assert.deepEqual([failure.step, rows('Count')], ['Late', []]);
    });

    test('a step that is done finishes nothing if a later one fails', async () => {
      const phases = [];
      const Late = { run: (step) => passOn(step).then(() => assert.fail('too late')) };
      const steps = [count(3), ...named('Witness', 'Late')];
      const { failure } = await run({ steps }, { Witness: witness(phases), Late });
      assert.deepEqual([failure.cause, phases], ['too late', ['close']]);
    });
  });

  describe(`error hops (${placement})`, () => {
    test('rejected rows leave with their cause', async () => {
      const { rows } = await run(withErrorHop(4), { RejectOdd });
      assert.deepEqual(rows('RejectOdd'), [[0], [2]]);
      assert.deepEqual(
        rows('Hoard'),
        [1, 3].map((id) => [id, 'it is odd', 'id', 'ODD']),
      );
    });

    test('too many fail the run', async () => {
      assert.equal(
        (await run(withErrorHop(4, { max_errors: 2 }), { RejectOdd })).failure,
        undefined,
      );
      const { failure } = await run(withErrorHop(6, { max_errors: 2 }), { RejectOdd });
      assert.match(failure.cause, /^3 of 6 rows were rejected, more than 2/);
    });

    test('with none, the failure names the row and the field', async () => {
      const { failure } = await run({ steps: [count(4), ...named('RejectOdd')] }, { RejectOdd });
      assert.deepEqual([failure.step, failure.row, failure.field], ['RejectOdd', 2, 'id']);
    });
  });

  describe(`rowsets (${placement})`, () => {
    test('a full one holds its writer back', async () => {
      const Slow = { run: (step) => sleep(100).then(() => step.run.stop('abort')) };
      const { rows } = await run({ steps: [ENDLESS, ...named('Slow')] }, { Slow });
      assert.equal(rows('Count').length, 15, 'ten in the rowset, and a batch that waits');
    });

    test('a stream that rejoins waits on disk, in order', async (t) => {
      const spills = t.mock.method(SpillFile.prototype, 'append');
      const join = { name: 'Join', type: 'InfoFirst', info: 'Hoard' };
      const steps = [{ ...count(200), distribute: false }, ...named('Hoard'), join];
      const hops = [
        ['Count', 'Hoard'],
        ['Hoard', 'Join'],
        ['Count', 'Join'],
      ];
      const { rows } = await run({ steps, hops });
      assert.deepEqual(rows('Join').flat(), [...range(200), ...range(200)]);
      assert.ok(spills.mock.callCount() > 30);
    });

    test('asking for the layout takes no row from inputs that are read apart', async () => {
      const { rows } = await run({ steps: [count(12), ...named('Zip')] });
      assert.deepEqual(rows('Zip').flat(), range(12));
    });
  });
}

test('all fragments agree on when the run began', async (t) => {
  let now = 0;
  t.mock.method(Date, 'now', () => ++now);
  const starts = new Set();
  const Clock = { run: (step) => void starts.add(step.run.startedAt) };
  const steps = [{ name: 'Clock', type: 'Clock', copies: 3 }];
  await runEngine({ steps }, { placement: 'per-step', types: { Clock } });
  assert.equal(starts.size, 1);
});
