import type { Failure } from '../errors.js';
import type { VariableScope } from '../kettle/variables.js';
import type { EntryAssignment, EntryReport, JobLaunch, JobVariableChange } from './assignment.js';
import type { Graphs } from './graph.js';
import { branchAt, leaveEntry, retryPoint } from './hops.js';
import { emptyResult, withErrors, type Result } from './result.js';
import { graphOf, haltRun, Settler, stopJob } from './settle.js';
import { copyBranch, copyJob, cursorsIn } from './state.js';
import type { Cursor, JobRun, JobState } from './state.js';

/** An event that does not apply, such as a second report of one execution, changes nothing. */
export type JobEvent =
  /** The graph of `report.child` must be among the graphs by now. */
  | { type: 'finished'; id: number; report: EntryReport }
  /** It will never report. This ends the run: to try it again, just run its assignment again. */
  | { type: 'lost'; id: number; failure: Failure }
  | { type: 'stop'; failure: Failure }
  /** Takes up a failed run at the entry or the row that failed, with the variables of that time. */
  | { type: 'resume' };

export type JobCommand =
  | { type: 'run'; assignment: EntryAssignment }
  /** The run goes on once the execution is `finished` or `lost`. */
  | { type: 'cancel'; id: number };

export interface Transition {
  state: JobState;
  commands: JobCommand[];
}

const JOBS_REACHED: Record<VariableScope, number> = {
  'parent-job': 1,
  'grand-parent-job': 2,
  'root-job': Infinity,
  jvm: Infinity,
};

export function startJob(launch: JobLaunch, previous: Result = emptyResult()): Transition {
  const root = { ...launch, graph: launch.graph.key, branch: branchAt(0, 0, previous) };
  const state: JobState = { version: 1, nextId: 1, root, failedEntries: 0 };
  return settle(state, new Map([[root.graph, launch.graph]]), []);
}

/** Pure: it changes none of its arguments, and reads no clock. */
export function advance(before: JobState, event: JobEvent, graphs: Graphs): Transition {
  if (before.version !== 1) throw new Error('the state of the job is from a later release');
  if (event.type === 'resume') return resume(before, graphs);
  if (before.outcome) return { state: before, commands: [] };
  const state = { ...before, root: copyJob(before.root) };
  const live = executions(state).filter(({ job }) => !job.stopped && !job.closing);
  if (event.type === 'stop') {
    haltRun(state, event.failure);
  } else {
    const cursor = executions(state).find(({ at }) => at.id === event.id);
    if (!cursor) return { state: before, commands: [] };
    if (cursor.job.closing) return closeJob(state, cursor, graphs, live);
    const report = event.type === 'lost' ? reportOfLoss(cursor, event.failure) : event.report;
    const isFatal = event.type === 'lost' ? !cursor.job.stopped : isRefusal(report);
    if (isFatal && report.failure) haltRun(state, report.failure);
    finish(state, cursor, report, graphs);
  }
  return settle(state, graphs, live);
}

/** What a driver should have running now: all that it needs after a restart. */
export function runningAssignments(
  state: JobState,
  graphs: Graphs,
): { assignment: EntryAssignment; cancelled: boolean }[] {
  return executions(state).map((cursor) => ({
    assignment: assignmentOf(state, cursor, graphs),
    cancelled: cursor.job.stopped === true && !cursor.job.closing,
  }));
}

/** Whether or not its log tables could be written, the job ends as it did. */
function closeJob(
  state: JobState,
  { at, branch, job }: Cursor,
  graphs: Graphs,
  live: Cursor[],
): Transition {
  job.closing = 'done';
  branch.at = { kind: 'end', result: at.previous };
  return settle(state, graphs, live);
}

function executions(state: JobState): Cursor[] {
  return [...cursorsIn(state.root)].filter(({ at }) => at.id !== undefined);
}

function isRefusal({ failure }: EntryReport): boolean {
  return failure?.code === 'Unsupported';
}

function reportOfLoss({ at }: Cursor, failure: Failure): EntryReport {
  return { result: withErrors(at.previous), variableChanges: [], failure };
}

function finish(state: JobState, cursor: Cursor, report: EntryReport, graphs: Graphs): void {
  const { at, branch, job } = cursor;
  const track = { branch, job, nodes: graphOf(job, graphs).nodes };
  at.id = undefined;
  // The failure of an entry that was cancelled must not hide what cancelled it.
  const failure = job.stopped ? undefined : report.failure;
  const retry = retryPoint(track, { ...at }, failure);
  setVariables(state, cursor, report.variableChanges);
  if (report.failure) {
    state.failedEntries++;
    state.lastFailure = failure ?? state.halt ?? state.lastFailure;
  }
  if (report.child) {
    const child = subJob(job, report.child, at.number + 1, report.result);
    at.child = { job: child, began: report.result };
    return;
  }
  job.logged ??= report.logged;
  const cannotStart = at.node === 0 && report.failure !== undefined;
  if (track.nodes[at.node].aborts || cannotStart) stopJob(job);
  leaveEntry(track, at, report.result, retry);
}

function subJob(parent: JobRun, launch: JobLaunch, number: number, previous: Result): JobRun {
  return {
    ...launch,
    graph: launch.graph.key,
    variables: { ...parent.variables, ...launch.variables },
    stopped: parent.stopped,
    branch: branchAt(0, number, previous),
  };
}

function setVariables(state: JobState, cursor: Cursor, changes: JobVariableChange[]): void {
  const jvmNames = changes.filter(({ scope }) => scope === 'jvm').map(({ name }) => name);
  if (jvmNames.length > 0) state.jvmNames = [...new Set([...(state.jvmNames ?? []), ...jvmNames])];
  const outward = [...cursor.callers, cursor].reverse();
  for (const [distance, { job }] of outward.entries()) {
    const reaching = changes.filter(({ scope }) => distance < JOBS_REACHED[scope]);
    const values = Object.fromEntries(reaching.map(({ name, value }) => [name, value]));
    job.variables = { ...job.variables, ...values };
  }
}

function resume(before: JobState, graphs: Graphs): Transition {
  const { retry } = before.root.branch;
  if (!before.outcome?.failure || !retry) return { state: before, commands: [] };
  const branch = copyBranch(retry.branch);
  const root = {
    ...before.root,
    stopped: undefined,
    closing: undefined,
    variables: retry.variables,
    branch,
  };
  const { nextId, jvmNames } = before;
  return settle({ version: 1, nextId, jvmNames, root, failedEntries: 0 }, graphs, []);
}

/** `live` are the executions that ran, and were not cancelled, before the event. */
function settle(state: JobState, graphs: Graphs, live: Cursor[]): Transition {
  const firstNewId = state.nextId;
  let result = new Settler(state, graphs).settleJob(state.root);
  // A limit may have stopped the run after these were numbered, and before any driver knew of them.
  const unwanted = executions(state).filter(
    ({ at, job }) => at.id! >= firstNewId && job.stopped && !job.closing,
  );
  for (const { at } of unwanted) at.id = undefined;
  if (unwanted.length > 0) result = new Settler(state, graphs).settleJob(state.root);
  if (result) state.outcome = { result, failure: failureOf(state, result, graphs) };
  const cancels = live.flatMap(({ at, job }): JobCommand[] =>
    at.id !== undefined && job.stopped ? [{ type: 'cancel', id: at.id }] : [],
  );
  const runs = executions(state)
    .filter(({ at }) => at.id! >= firstNewId)
    .map((cursor): JobCommand => ({
      type: 'run',
      assignment: assignmentOf(state, cursor, graphs),
    }));
  return { state, commands: [...cancels, ...runs] };
}

/** As with Kitchen, errors fail a run, and a false result alone does not. */
function failureOf(state: JobState, result: Result, graphs: Graphs): Failure | undefined {
  if (result.errors === 0) return undefined;
  const { file } = graphOf(state.root, graphs);
  const unexplained: Failure = { code: 'Failed', file, cause: 'a sub-job ended false' };
  return state.halt ?? state.root.branch.retry?.failure ?? unexplained;
}

function assignmentOf(
  state: JobState,
  { at, job, callers }: Cursor,
  graphs: Graphs,
): EntryAssignment {
  const { file, nodes } = graphOf(job, graphs);
  return {
    id: at.id!,
    file,
    entry: nodes[at.node].name,
    type: nodes[at.node].type,
    callers: callers.map((caller) => {
      const graph = graphOf(caller.job, graphs);
      return { file: graph.file, entry: graph.nodes[caller.at.node].name };
    }),
    number: at.number,
    previous: at.previous,
    row: at.row,
    jvmNames: state.jvmNames,
    variables: job.variables,
    parameters: job.parameters,
    arguments: job.arguments,
    logging: job.logging,
    logged: job.logged,
    closing: job.closing && {
      stopped: job.stopped === true,
      failure: state.halt ?? job.branch.retry?.failure,
      entries: job.verdicts ?? [],
    },
  };
}
