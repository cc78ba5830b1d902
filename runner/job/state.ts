import type { Failure } from '../errors.js';
import type { LoggedRun } from '../transformation/outcome.js';
import type { EntryVerdict, JobScope, VariableDifferences } from './assignment.js';
import type { Result } from './result.js';

/** A whole run as JSON. Only `machine.ts` changes it; drivers store it and read the top level. */
export interface JobState {
  version: 1;
  nextId: number;
  root: JobRun;
  /** The variables that have been set for the whole Java virtual machine. */
  jvmNames?: string[];
  /** Executions that ended with an error. If the run succeeds, the job went on past them. */
  failedEntries: number;
  lastFailure?: Failure;
  /** Why the whole run was told to end. */
  halt?: Failure;
  /** Present once the run has ended. It succeeded unless there is a failure. */
  outcome?: { result: Result; failure?: Failure };
}

export interface JobRun extends JobScope {
  /** The key of its graph. */
  graph: string;
  /** It starts no more entries. */
  stopped?: boolean;
  /** Present if it has log tables: what START learnt there, and how each entry last ended. */
  logged?: LoggedRun;
  verdicts?: EntryVerdict[];
  /** Whether its end is being recorded in them, or has been. */
  closing?: 'begun' | 'done';
  branch: Branch;
}

/** One line of control: a job has one, and one more for each parallel hop. */
export interface Branch {
  at: Position;
  /** Hops to follow once the present path ends, the next one last. */
  pending: PendingHops[];
  /** Where to resume if the run fails by what last went wrong here. */
  retry?: RetryPoint;
}

export type Position = AtEntry | AtFork | AtEnd;

export interface AtEntry {
  kind: 'entry';
  node: number;
  number: number;
  previous: Result;
  row?: number;
  /** Set while a driver runs it. */
  id?: number;
  /** Its sub-job, and the result that this began with. */
  child?: { job: JobRun; began: Result };
}

export interface AtFork {
  kind: 'fork';
  /** With those of the branches that ended well. */
  result: Result;
  /** Those that still run, and those that ended with errors. */
  branches: Branch[];
}

export interface AtEnd {
  kind: 'end';
  result: Result;
}

export interface PendingHops {
  nodes: number[];
  number: number;
  result: Result;
  /** A loop leaves the same hops behind in each round, and they are counted, not listed. */
  times: number;
}

export interface RetryPoint {
  branch: Branch;
  variables: VariableDifferences;
  failure?: Failure;
}

/** A copy that shares all that never changes: results, variables, pending hops, retry points. */
export function copyJob(job: JobRun): JobRun {
  return { ...job, branch: copyBranch(job.branch) };
}

export function copyBranch(branch: Branch): Branch {
  return { ...branch, at: copyPosition(branch.at), pending: [...branch.pending] };
}

function copyPosition(at: Position): Position {
  if (at.kind === 'fork') return { ...at, branches: at.branches.map(copyBranch) };
  if (at.kind === 'end' || !at.child) return { ...at };
  return { ...at, child: { ...at.child, job: copyJob(at.child.job) } };
}

/** A branch that stands at an entry, with the jobs that it is in, outermost first. */
export interface Cursor {
  at: AtEntry;
  branch: Branch;
  job: JobRun;
  callers: Cursor[];
}

/** Each entry at which a job or any of its sub-jobs stands. */
export function* cursorsIn(
  job: JobRun,
  callers: Cursor[] = [],
  branch = job.branch,
): Generator<Cursor> {
  const { at } = branch;
  if (at.kind === 'fork') {
    for (const inner of at.branches) yield* cursorsIn(job, callers, inner);
  } else if (at.kind === 'entry') {
    const cursor = { at, branch, job, callers };
    yield cursor;
    if (at.child) yield* cursorsIn(at.child.job, [...callers, cursor]);
  }
}
