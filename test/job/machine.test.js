import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { advance, runningAssignments } from '../../dist/runner/job/machine.js';
import { emptyResult, resultOfSubJob, rowCount } from '../../dist/runner/job/result.js';
import { LIMITS } from '../../dist/runner/limits.js';
import { arbitraryGraphs, graphOf, launchOf, reportFor, Simulation } from './simulation.js';

const EVENTS = 40;
const anyGraphs = arbitraryGraphs({ parallel: true });
const seeds = fc.nat();
const asJson = (value) => JSON.parse(JSON.stringify(value));
const placeOf = ({ callers, entry, row }) =>
  [...callers.map((caller) => caller.entry), entry, row].join(' ');

function check(...parts) {
  const numRuns = Number(process.env.PROPERTY_RUNS ?? 80);
  fc.assert(fc.property(...parts), { seed: 6, numRuns });
}

function freeze(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  Object.values(value).forEach(freeze);
  return Object.freeze(value);
}

test('a restart from the stored state, at any point, changes nothing', () => {
  check(anyGraphs, seeds, (graphs, seed) => {
    const steady = new Simulation(graphs, freeze);
    const restarted = new Simulation(graphs, asJson);
    for (let i = 0; i < EVENTS; i++) {
      const event = steady.state.outcome ? { type: 'resume' } : steady.nextEvent(seed);
      assert.deepEqual(asJson(restarted.send(asJson(event))), asJson(steady.send(event)));
      assert.deepEqual(restarted.state, asJson(steady.state));
      const found = runningAssignments(restarted.state, graphs).map(({ assignment, cancelled }) => [
        assignment.id,
        [placeOf(assignment), asJson(assignment.previous), cancelled],
      ]);
      const expected = [...steady.running].map(([id, assignment]) => [
        id,
        [placeOf(assignment), asJson(assignment.previous), steady.cancelled.has(id)],
      ]);
      assert.deepEqual(Object.fromEntries(found), Object.fromEntries(expected));
    }
  });
});

test('a report that comes twice, or a loss after it, counts once', () => {
  check(anyGraphs, seeds, (graphs, seed) => {
    const run = new Simulation(graphs);
    for (let i = 0; i < EVENTS && !run.state.outcome; i++) {
      const event = run.nextEvent(seed);
      run.send(event);
      const loss = { type: 'lost', id: event.id, failure: { code: 'Failed', cause: 'lost' } };
      for (const late of [event, loss]) {
        assert.deepEqual(advance(run.state, late, graphs), { state: run.state, commands: [] });
      }
    }
  });
});

/** Kettle's rules as plain recursion, for jobs with no parallel hops and no ABORT. */
function interpret(graphs, seed) {
  const places = [];
  let moves = 0;
  function execute(file, node, previous, callers, row) {
    const assignment = { file, entry: node.name, type: node.type, previous, callers, row };
    const id = places.push(placeOf(assignment));
    const { result, child } = reportFor(assignment, graphs, [seed, id]);
    if (!child) return result;
    const inside = [...callers, { entry: node.name }];
    return resultOfSubJob(result, visit(child.graph, 0, result, inside));
  }
  function resultOf(file, node, previous, callers) {
    if (node.marker) return { ...previous, success: node.marker !== 'dummy' || previous.success };
    if (!node.perRow) return execute(file, node, previous, callers);
    let result = { ...previous, success: true };
    for (let row = 0; row < rowCount(previous) && result.errors === 0; row++) {
      const given = row === 0 ? previous : { ...result, rows: previous.rows };
      result = execute(file, node, given, callers, row);
    }
    return result;
  }
  function visit(graph, index, previous, callers) {
    fc.pre(++moves < 4 * EVENTS);
    const node = graph.nodes[index];
    const result = resultOf(graph.file, node, previous, callers);
    const verdict = result.success ? 'success' : 'failure';
    const isMet = ({ when }) => when === 'always' || (when === verdict && !node.givesNoVerdict);
    let last = { ...result, success: result.success && result.errors === 0 };
    let handed = result;
    for (const { to } of node.hops.filter(isMet)) {
      if (!graph.nodes[to].keepsErrors) handed = { ...handed, errors: 0 };
      last = visit(graph, to, handed, callers);
    }
    return last;
  }
  return { result: visit(graphs.get('0'), 0, emptyResult(), []), places };
}

const WITHOUT_ABORT = ['eachRow', 'job', 'jobForEachRow', 'log', 'dummy', 'success'];

test('entries run depth first, through loops, sub-jobs and rows', () => {
  check(arbitraryGraphs({ types: WITHOUT_ABORT }), seeds, (graphs, seed) => {
    const { result, places } = interpret(graphs, seed);
    const run = new Simulation(graphs);
    for (const [index, place] of places.entries()) {
      const [assignment, ...others] = run.running.values();
      assert.deepEqual([placeOf(assignment), others], [place, []]);
      const report = reportFor({ ...assignment, number: undefined }, graphs, [seed, index + 1]);
      run.send({ type: 'finished', id: assignment.id, report });
    }
    assert.deepEqual(run.state.outcome.result, result);
    assert.equal(run.state.outcome.failure !== undefined, result.errors > 0);
  });
});

test('the order in which parallel entries end changes neither what runs nor the verdict', () => {
  const graphs = arbitraryGraphs({ parallel: true, types: WITHOUT_ABORT });
  check(graphs, seeds, seeds, (graphs, seed, order) => {
    const [one, other] = [new Simulation(graphs), new Simulation(graphs)];
    fc.pre(one.run(EVENTS, seed) && !one.state.halt);
    assert.ok(other.run(EVENTS, seed, order));
    const summary = ({ started, state: { outcome } }) => {
      const { success, errors } = outcome.result;
      return [started.map(placeOf).sort(), success, errors, rowCount(outcome.result)];
    };
    assert.deepEqual(summary(other), summary(one));
  });
});

test('after a stop or a loss nothing starts, and the run fails with that cause', () => {
  check(anyGraphs, seeds, fc.nat(10), fc.boolean(), (graphs, seed, events, isLoss) => {
    const run = new Simulation(graphs);
    fc.pre(!run.run(events, seed) && run.cancelled.size === 0);
    const failure = { code: 'Failed', cause: 'it was cut short' };
    const startedBefore = run.started.length;
    run.send(
      isLoss ? { type: 'lost', id: run.nextEvent(seed).id, failure } : { type: 'stop', failure },
    );
    for (const id of [...run.running.keys()]) {
      assert.ok(run.cancelled.has(id));
      run.send({ type: 'lost', id, failure: { code: 'Failed', cause: 'cancelled' } });
    }
    assert.equal(run.started.length, startedBefore);
    assert.deepEqual(run.state.outcome.failure, failure);
  });
});

const to = (index, when = 'always') => ({ to: index, when });
const jobs = (...outlines) => new Map(outlines.map((one, i) => [`${i}`, graphOf(`${i}`, one)]));
const start = (...hops) => ({ type: 'start', hops });

/** Ends the oldest execution. */
function finish(run, changes = {}) {
  const [{ id, previous, type }] = run.running.values();
  const child = type === 'job' ? launchOf(run.graphs.get('1')) : undefined;
  const result = { ...previous, success: true, ...changes };
  run.send({ type: 'finished', id, report: { result, variableChanges: [], child } });
}

test('a resume takes up the row that failed, inside its sub-job, and not the mail about it', () => {
  const run = new Simulation(
    jobs(
      [
        start(to(1)),
        { type: 'job', hops: [to(2, 'failure')] },
        { type: 'work', hops: [to(3)] },
        { type: 'abort', hops: [] },
      ],
      [start(to(1)), { type: 'work', hops: [to(2)] }, { type: 'eachRow', hops: [] }],
    ),
    asJson,
  );
  const failed = { success: false, errors: 1 };
  for (const changes of [{}, { rows: [{ id: 'r', count: 3 }] }, {}, failed, {}, failed])
    finish(run, changes);
  assert.ok(run.state.outcome.failure);
  run.send({ type: 'resume' });
  while (!run.state.outcome) finish(run);
  assert.deepEqual(
    run.started.slice(6).map(({ entry, row }) => [entry, row]),
    [
      ['1.2', 1],
      ['1.2', 2],
    ],
  );
  assert.equal(run.state.outcome.failure, undefined);
});

test('the state stays small through 1,000 rounds of a loop', () => {
  for (const parallel of [false, true]) {
    const loop = { type: 'work', parallel, hops: [to(1, 'success'), to(2, 'success')] };
    const run = new Simulation(jobs([start(to(1)), loop, { type: 'work', hops: [] }]));
    while (run.started.filter(({ entry }) => entry === '0.1').length < 1000) finish(run);
    assert.ok(JSON.stringify(run.state).length < 2000);
  }
});

test('a loop that does no work ends with an error', () => {
  const dummy = (parallel, ...hops) => [start(to(1)), { type: 'dummy', parallel, hops }];
  const outlines = [dummy(false, to(1)), dummy(true, to(1)), dummy(true, to(1), to(1))];
  for (const outline of [...outlines, [{ ...start(), repeats: true }]]) {
    assert.match(new Simulation(jobs(outline)).state.outcome.failure.cause, /loop/);
  }
});

test('parallel branches cannot add up to more result rows than the limit', () => {
  const leaf = { type: 'work', hops: [] };
  const run = new Simulation(jobs([{ ...start(to(1), to(2)), parallel: true }, leaf, leaf]));
  for (const id of ['a', 'b']) finish(run, { rows: [{ id, count: LIMITS.resultRows }] });
  assert.match(run.state.outcome.failure.cause, /more rows than the limit/);
});
