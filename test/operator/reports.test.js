import assert from 'node:assert/strict';
import { test } from 'node:test';
import { create, toBinary } from '@bufbuild/protobuf';
import fc from 'fast-check';
import { checkProgress, checkReport } from '../../dist/operator/controllers/etljob/report.js';
import { ReportSchema } from '../../dist/proto/generated/samovar/v1/control_pb.js';
import { advance, runningAssignments, startJob } from '../../dist/runner/job/machine.js';
import { emptyResult } from '../../dist/runner/job/result.js';

const SEEDED = { seed: 1, numRuns: 300 };

function reportOf(outcome, value, rest) {
  return toBinary(
    ReportSchema,
    create(ReportSchema, { outcome: { case: outcome, value }, ...rest }),
  );
}

function checkEntry(report, rest) {
  const json = JSON.stringify({ result: emptyResult(), variableChanges: [], ...report });
  return checkReport(reportOf('entryJson', json, rest), false);
}

test('bytes and JSON that are no report are invalid, and never throw', () => {
  const holds = fc.property(fc.uint8Array(), fc.json(), (bytes, json) => {
    assert.ok(checkReport(bytes, false).outcome.kind);
    assert.ok(checkProgress(bytes).steps);
    assert.equal(checkReport(reportOf('entryJson', json), false).outcome.kind, 'invalid');
  });
  fc.assert(holds, SEEDED);
});

test('what a report says is cut to size, and names no object of another kind', () => {
  const long = 'x'.repeat(100_000);
  const steps = Array.from({ length: 1000 }, () => ({
    step: long.slice(0, 500),
    read: -1,
    seconds: NaN,
  }));
  const checked = checkEntry(
    { failure: { code: 'Failed', cause: long } },
    { steps, logTail: long },
  );
  assert.ok(JSON.stringify(checked).length < 100_000);
  assert.deepEqual([checked.steps[0].read, checked.steps[0].seconds], [0, 0]);
  assert.equal(checkEntry({}, { fileChanges: ['source'] }).outcome.kind, 'invalid');
});

const flags = ['parallel', 'perRow', 'aborts', 'repeats', 'doomed', 'givesNoVerdict'];
const anyNode = fc.record({
  ...Object.fromEntries(flags.map((flag) => [flag, fc.constantFrom(false, false, true)])),
  name: fc.constantFrom('a', '__proto__'),
  type: fc.constant('SHELL'),
  marker: fc.constantFrom(undefined, undefined, 'start', 'dummy', 'success'),
  hops: fc.array(
    fc.record({ to: fc.nat(3), when: fc.constantFrom('always', 'success', 'failure') }),
    { maxLength: 3 },
  ),
});
const anyLaunch = fc.array(anyNode, { minLength: 4, maxLength: 4 }).map((nodes) => ({
  graph: { key: 'key', file: 'a.kjb', name: 'a', nodes },
  ...{ variables: {}, parameters: {}, arguments: [] },
}));
const anyResult = fc.record({
  success: fc.boolean(),
  errors: fc.nat(1),
  rows: fc.array(fc.record({ id: fc.constant('rows'), count: fc.constantFrom(0, 2, 2 ** 52) }), {
    maxLength: 2,
  }),
});
const anyReport = fc.record(
  {
    result: anyResult.map((result) => ({ ...emptyResult(), ...result })),
    child: anyLaunch,
    failure: fc.constant({ code: 'Failed', cause: 'why' }),
    logged: fc.constant({ batchId: 1, start: 0, end: 0, channelId: 'a' }),
  },
  { requiredKeys: ['result'] },
);

test('no well-formed report, however odd its graph, crashes or hangs the job machine', () => {
  const holds = fc.property(anyLaunch, fc.array(anyReport), (launch, reports) => {
    const graphs = new Map([[launch.graph.key, launch.graph]]);
    let { state } = startJob(launch);
    for (const [number, given] of reports.entries()) {
      const [running] = runningAssignments(state, graphs);
      // Otherwise the run would wait for nothing, without end.
      if (!running) return void assert.ok(state.outcome);
      const { report } = checkEntry(given).outcome;
      if (report.child) {
        report.child.graph.key = `key${number}`;
        graphs.set(report.child.graph.key, report.child.graph);
      }
      ({ state } = advance(state, { type: 'finished', id: running.assignment.id, report }, graphs));
    }
  });
  fc.assert(holds, { ...SEEDED, numRuns: 40, endOnFailure: true });
});
