import type { Failure } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { GraphNode, Graphs, JobGraph, Marker } from './graph.js';
import { branchAt, followHops, joinBranches, leaveEntry, retryPoint, type Track } from './hops.js';
import { emptyResult, resultOfSubJob, rowCount, withErrors, type Result } from './result.js';
import { cursorsIn, type AtEntry, type Branch, type JobRun, type JobState } from './state.js';

/** So many moves with no entry to run can only be a loop of markers. */
const MOST_MOVES = 20_000;

const AFTER_MARKER: Record<Marker, Partial<Result>> = {
  start: { success: true },
  dummy: {},
  success: { success: true, errors: 0 },
};

export function graphOf(job: JobRun, graphs: Graphs): JobGraph {
  const graph = graphs.get(job.graph);
  if (!graph) throw new Error(`the job graph ${job.graph} is missing`);
  return graph;
}

export function stopJob(job: JobRun): void {
  job.stopped = true;
  for (const cursor of cursorsIn(job)) cursor.job.stopped = true;
}

export function haltRun(state: JobState, failure: Failure): void {
  state.halt ??= failure;
  stopJob(state.root);
}

/** Moves every branch on until it waits for an execution or has ended. */
export class Settler {
  readonly #state: JobState;
  readonly #graphs: Graphs;
  #moves = 0;
  /** How many forks the branch that is being moved lies inside. */
  #openForks = 0;

  constructor(state: JobState, graphs: Graphs) {
    this.#state = state;
    this.#graphs = graphs;
  }

  /** Gives the job's result if it has ended. */
  settleJob(job: JobRun, began: Result = emptyResult()): Result | undefined {
    const { nodes } = graphOf(job, this.#graphs);
    for (;;) {
      this.#settleBranch({ branch: job.branch, job, nodes });
      if (job.branch.at.kind !== 'end') return undefined;
      if (!nodes[0].repeats || job.stopped) return this.#close(job, job.branch.at.result);
      job.branch = branchAt(0, 0, began);
    }
  }

  /** A job that has log tables ends only once START has run again, to record the result. */
  #close(job: JobRun, result: Result): Result | undefined {
    if (!job.logged || job.closing === 'done') return result;
    job.closing = 'begun';
    job.branch.at = {
      kind: 'entry',
      node: 0,
      number: 0,
      previous: result,
      id: this.#state.nextId++,
    };
    return undefined;
  }

  #settleBranch(track: Track): void {
    while (this.#move(track)) this.#checkLimits(track);
  }

  #move(track: Track): boolean {
    const { at } = track.branch;
    if (at.kind === 'end') return false;
    if (at.kind === 'entry') {
      if (at.child) return this.#moveSubJob(track, at, at.child);
      return at.id === undefined && this.#begin(track, at, track.nodes[at.node]);
    }
    this.#openForks++;
    for (const branch of at.branches) this.#settleBranch({ ...track, branch });
    this.#openForks--;
    // It may have grown, by taking in the forks of its branches.
    return (
      joinBranches(track, at) || (!track.job.stopped && at.branches.length > LIMITS.openBranches)
    );
  }

  #begin(track: Track, at: AtEntry, node: GraphNode): boolean {
    const { branch, job } = track;
    if (job.stopped) {
      branch.retry ??= retryPoint(track, at);
      branch.at = { kind: 'end', result: withErrors(at.previous) };
      branch.pending = [];
    } else if (node.marker) {
      if (node.marker === 'success' && !node.doomed) branch.retry = undefined;
      followHops(track, at, { ...at.previous, ...AFTER_MARKER[node.marker] });
    } else if (node.perRow && rowCount(at.previous) === 0) {
      leaveEntry(track, at, { ...at.previous, success: true }, retryPoint(track, at));
    } else {
      if (node.perRow) at.row ??= 0;
      at.id = this.#state.nextId++;
      return false;
    }
    return true;
  }

  #moveSubJob(track: Track, at: AtEntry, { job, began }: NonNullable<AtEntry['child']>): boolean {
    const ended = this.settleJob(job, began);
    if (!ended) return false;
    const bare = { ...at, child: undefined };
    const inner = job.branch.retry;
    const child = inner && {
      job: {
        ...job,
        stopped: undefined,
        closing: undefined,
        branch: inner.branch,
        variables: inner.variables,
      },
      began,
    };
    const retry = retryPoint(track, { ...bare, child }, inner?.failure);
    leaveEntry(track, bare, resultOfSubJob(began, ended), retry);
    return true;
  }

  #checkLimits({ branch, job }: Track): void {
    const cause = this.#limitPassed(branch);
    if (cause === undefined) return;
    haltRun(this.#state, { code: 'Failed', cause, file: graphOf(job, this.#graphs).file });
    // One that is at its end has no entry by which the halt could reach it, and may repeat.
    stopJob(job);
    if (branch.at.kind === 'end') branch.at.result = withErrors({ ...branch.at.result, rows: [] });
  }

  #limitPassed({ at, pending }: Branch): string | undefined {
    if (++this.#moves > MOST_MOVES)
      return 'its hops loop for ever with no entry that does any work';
    const open = Math.max(
      at.kind === 'fork' ? at.branches.length : pending.length,
      this.#openForks,
    );
    if (open > LIMITS.openBranches) {
      return `a loop leaves more hops to follow later than the limit of ${LIMITS.openBranches}`;
    }
    if (at.kind === 'end' && rowCount(at.result) > LIMITS.resultRows) {
      return `the result has more rows than the limit of ${LIMITS.resultRows}`;
    }
    return undefined;
  }
}
