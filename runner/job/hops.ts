import type { Failure } from '../errors.js';
import { nodesAfter, type GraphNode } from './graph.js';
import { addResults, rowCount, sameResult, type Result } from './result.js';
import type { AtEntry, AtFork, Branch, JobRun, RetryPoint } from './state.js';

/** A branch, with what is needed to move it on. */
export interface Track {
  branch: Branch;
  job: JobRun;
  nodes: GraphNode[];
}

export function branchAt(node: number, number: number, previous: Result): Branch {
  return { at: { kind: 'entry', node, number, previous }, pending: [] };
}

export function retryPoint(
  { branch, job }: Track,
  at: Branch['at'],
  failure?: Failure,
): RetryPoint {
  return { branch: { at, pending: [...branch.pending] }, variables: job.variables, failure };
}

/** Ends one execution, or one sub-job, and goes to the next row or along the hops. */
export function leaveEntry(track: Track, at: AtEntry, result: Result, retry: RetryPoint): void {
  const { branch, nodes } = track;
  noteRetryPoint(branch, nodes[at.node], result, retry);
  if (at.row !== undefined && result.errors === 0 && at.row + 1 < rowCount(at.previous)) {
    branch.at = { ...at, row: at.row + 1, previous: { ...result, rows: at.previous.rows } };
  } else {
    followHops(track, at, result);
  }
}

/** A run resumes where things went wrong, and not in the mail and abort that came of it. */
function noteRetryPoint(branch: Branch, node: GraphNode, result: Result, retry: RetryPoint): void {
  const earlier = branch.retry;
  if (node.doomed && earlier) {
    branch.retry = { ...earlier, failure: earlier.failure ?? retry.failure };
  } else if (!result.success) {
    branch.retry = retry;
  } else if (result.errors === 0) {
    branch.retry = undefined;
  }
}

export function followHops(track: Track, at: AtEntry, result: Result): void {
  const node = track.nodes[at.node];
  if (track.job.logged) noteVerdict(track.job, node.name, result);
  const next = node.aborts ? [] : nodesAfter(node, result.success);
  if (next.length === 0) endPath(track, result);
  else if (node.parallel) fork(track, next, at.number + 1, result);
  else enterFirst(track, next, at.number + 1, result);
}

function noteVerdict(job: JobRun, name: string, result: Result): void {
  const { success, errors, counts } = result;
  const files = result.files.reduce((sum, parcel) => sum + parcel.count, 0);
  const others = job.verdicts?.filter((verdict) => verdict.name !== name) ?? [];
  job.verdicts = [...others, { name, success, errors, counts, rows: rowCount(result), files }];
}

function entering(node: GraphNode, result: Result): Result {
  return node.keepsErrors ? result : { ...result, errors: 0 };
}

function enterFirst({ branch, nodes }: Track, next: number[], number: number, given: Result): void {
  const [first, ...rest] = next;
  const result = entering(nodes[first], given);
  branch.at = { kind: 'entry', node: first, number, previous: result };
  if (rest.length === 0) return;
  const last = branch.pending.at(-1);
  const repeats = last && String(last.nodes) === String(rest) && sameResult(last.result, result);
  if (repeats) branch.pending.pop();
  branch.pending.push({ nodes: rest, number, result, times: repeats ? last.times + 1 : 1 });
}

/** The last path that a branch follows decides its result. */
function endPath(track: Track, result: Result): void {
  const { branch, job } = track;
  const next = job.stopped && result.errors > 0 ? undefined : branch.pending.pop();
  if (!next) {
    const success = result.success && result.errors === 0;
    branch.at = { kind: 'end', result: { ...result, success } };
    branch.pending = [];
    return;
  }
  if (next.times > 1) branch.pending.push({ ...next, times: next.times - 1 });
  enterFirst(track, next.nodes, next.number, next.result);
}

function fork({ branch, nodes }: Track, next: number[], number: number, given: Result): void {
  let result = given;
  const branches = next.map((node) => {
    result = entering(nodes[node], result);
    return branchAt(node, number, result);
  });
  if (result.errors === 0 && !next.every((node) => nodes[node].doomed)) branch.retry = undefined;
  branch.at = { kind: 'fork', result, branches };
}

/** Takes in the branches that ended well. It ends the fork, and gives true, if none still runs. */
export function joinBranches(track: Track, at: AtFork): boolean {
  at.branches = at.branches.flatMap((inner) => {
    const endedWell = inner.at.kind === 'end' && inner.at.result.errors === 0;
    // A fork that is a branch's last act joins this one, so that forks in a loop do not nest.
    const merges = inner.at.kind === 'fork' && inner.pending.length === 0 && !inner.retry;
    if (inner.at.kind === 'entry' || !(endedWell || merges)) return [inner];
    at.result = addResults(at.result, inner.at.result);
    return inner.at.kind === 'fork' ? inner.at.branches : [];
  });
  const results = at.branches.flatMap((inner) => (inner.at.kind === 'end' ? inner.at.result : []));
  if (results.length < at.branches.length) return false;

  const retries = at.branches.flatMap((inner) => inner.retry ?? []);
  if (retries.length > 0) {
    const again = { ...at, branches: retries.map((retry) => retry.branch) };
    const failure = retries.find((retry) => retry.failure)?.failure;
    const earlier = track.branch.retry ?? retryPoint(track, again);
    track.branch.retry = { ...earlier, failure: earlier.failure ?? failure };
  }
  endPath(track, results.reduce(addResults, at.result));
  return true;
}
