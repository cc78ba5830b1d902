import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { markDoomedNodes } from '../../dist/runner/job/graph.js';
import { advance, startJob } from '../../dist/runner/job/machine.js';

const FLOWS = {
  work: {},
  eachRow: { perRow: true },
  job: {},
  jobForEachRow: { perRow: true },
  log: { keepsErrors: true },
  abort: { aborts: true, keepsErrors: true },
  dummy: { marker: 'dummy', givesNoVerdict: true },
  success: { marker: 'success' },
  start: { marker: 'start', givesNoVerdict: true },
};

const SCOPES = ['parent-job', 'grand-parent-job', 'root-job', 'jvm'];

/** Nodes are `{type, hops, parallel}`, and the first is START. */
export function graphOf(key, outline) {
  const nodes = outline.map((node, i) => ({ name: `${key}.${i}`, ...FLOWS[node.type], ...node }));
  markDoomedNodes(nodes);
  return { key, file: key, name: key, nodes };
}

/** Three jobs, `0`, `1` and `2`, each of which calls the next. Their hops may loop. */
export function arbitraryGraphs({ parallel, types = Object.keys(FLOWS).slice(0, -1) }) {
  const when = fc.constantFrom('always', 'success', 'success', 'failure');
  const node = (size, type, when, minLength) =>
    fc.record({
      type,
      parallel: parallel ? fc.boolean() : fc.constant(false),
      hops: fc.array(fc.record({ to: fc.integer({ min: 1, max: size }), when }), {
        minLength,
        maxLength: 2,
      }),
    });
  const outline = fc.integer({ min: 1, max: 7 }).chain((size) => {
    const others = Array(size).fill(node(size, fc.constantFrom('work', ...types), when, 0));
    return fc.tuple(node(size, fc.constant('start'), fc.constant('always'), 1), ...others);
  });
  return fc
    .tuple(outline, outline, outline)
    .map(
      (outlines) =>
        new Map(outlines.map((one, i) => [`${i}`, graphOf(`${i}`, one.map(withWorkInLoops))])),
    );
}

/** A loop of entries that may do nothing would only run into the machine's limits, slowly. */
function withWorkInLoops(node, index) {
  const { marker, perRow } = FLOWS[node.type];
  return marker || perRow ? { ...node, hops: node.hops.filter(({ to }) => to > index) } : node;
}

/** A whole number below `limit` that depends only on the other arguments. */
export function draw(limit, ...keys) {
  return createHash('md5').update(JSON.stringify(keys)).digest().readUInt32BE() % limit;
}

export function launchOf(graph) {
  return { graph, variables: {}, parameters: {}, arguments: [] };
}

/** What a made-up entry reports. The same seed and place always give the same report. */
export function reportFor({ file, entry, type, number, row, previous }, graphs, seed) {
  const pick = (limit, what) => draw(limit, seed, entry, number, row, what);
  const sub = type.startsWith('job') && graphs.get(`${Number(file) + 1}`);
  if (sub) return { result: previous, variableChanges: [], child: launchOf(sub) };
  const verdict = type === 'abort' ? 0 : pick(6, 'verdict');
  const count = pick(4, 'rows');
  const rows = count === 0 ? [] : [{ id: `${entry}/${number}/${count}`, count }];
  const errors = previous.errors + (verdict === 0 ? 1 : 0);
  const change = { name: `V${pick(3, 'name')}`, value: entry, scope: SCOPES[pick(4, 'scope')] };
  return {
    result: { ...previous, success: verdict > 1, errors, rows },
    variableChanges: [change],
    failure: verdict === 0 ? { code: 'Failed', entry, cause: 'it failed' } : undefined,
  };
}

/** A driver that does nothing by itself. `store` stands for what keeps the state between events. */
export class Simulation {
  started = [];
  running = new Map();
  cancelled = new Set();

  constructor(graphs, store = (state) => state) {
    Object.assign(this, { graphs, store });
    this.#take(startJob(launchOf(graphs.get('0'))));
  }

  send(event) {
    this.running.delete(event.id);
    return this.#take(advance(this.state, event, this.graphs));
  }

  #take({ state, commands }) {
    this.state = this.store(state);
    for (const { type, id, assignment } of commands) {
      if (type === 'cancel') {
        this.cancelled.add(id);
      } else {
        assert.ok(assignment.id > (this.started.at(-1)?.id ?? 0), 'an id is used again');
        this.started.push(assignment);
        this.running.set(assignment.id, assignment);
      }
    }
    assert.equal(this.running.size === 0, state.outcome !== undefined, 'it stalls or ends early');
    return commands;
  }

  /** The report of one of the running executions, chosen by `order`. */
  nextEvent(seed, order = seed) {
    const all = [...this.running.values()];
    const assignment = all[draw(all.length, order, this.started.length, all.length)];
    return {
      type: 'finished',
      id: assignment.id,
      report: reportFor(assignment, this.graphs, seed),
    };
  }

  /** Gives whether the run ended within so many events. */
  run(events, seed, order) {
    for (let i = 0; i < events && !this.state.outcome; i++) this.send(this.nextEvent(seed, order));
    return this.state.outcome !== undefined;
  }
}
