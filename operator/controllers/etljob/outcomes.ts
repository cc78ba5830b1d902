import type { EntryReport } from '../../../runner/job/assignment.js';
import { OBJECT_NAMES } from '../../../runner/transport/control/run-objects.js';
import type { AttemptRecord, EntryStatus, RunFailure } from '../../api/etljob-status.js';
import { toMachineFailure, type ActiveRun } from './active-run.js';
import { acceptFileChanges } from './carried-files.js';
import { publishDiagrams } from './diagrams.js';
import { findEntry, noteRound } from './entries.js';
import { describeRunFailure, toRunFailure } from './failures.js';
import { overridesFor, retryDelay } from './policy.js';
import type { CheckedReport } from './report.js';

export async function acceptReport(run: ActiveRun, attempt: AttemptRecord, checked: CheckedReport) {
  const { outcome, logTail, archiveProblem } = checked;
  run.record.archiveProblem ??= archiveProblem;
  switch (outcome.kind) {
    case 'prepared':
      run.pass.status.source = { digest: outcome.digest, commit: outcome.commit };
      await publishDiagrams(run, outcome.diagrams);
      closeAttempt(run, attempt, 'Succeeded');
      return run.start(outcome.launch);
    case 'entry':
      return acceptEntry(run, attempt, outcome.report, checked);
    case 'fatal': {
      const reason = run.state ? 'FilesNotCarried' : 'FetchFailed';
      return giveUp(run, attempt, { ...toRunFailure(outcome.failure, reason), logTail }, 'Failed');
    }
    case 'lost':
      return giveUp(run, attempt, { reason: 'PodLost', cause: outcome.cause, logTail });
    case 'stateLost':
      return giveUp(run, attempt, { reason: 'StateLost', cause: outcome.cause, logTail });
    case 'invalid': {
      const cause = `its pod's report makes no sense: ${outcome.cause}`;
      return giveUp(run, attempt, { reason: 'InvalidReport', cause });
    }
  }
}

/** Ends an attempt that has no result. It is tried again or ends the run, and takes no hop. */
export async function giveUp(
  run: ActiveRun,
  attempt: AttemptRecord,
  found: RunFailure,
  phase: 'Lost' | 'Failed' = 'Lost',
): Promise<void> {
  const told = { ...found, ...attempt.stopping };
  const failure = { entry: run.assignmentOf(attempt)?.entry, pod: attempt.pod, ...told };
  if (!(await run.store.forbidCommit(attempt.id))) {
    run.record.commitInDoubt = true;
    failure.reason = 'LostWhileCommitting';
    failure.cause += '; it had begun to commit, so check its targets before you retry';
  }
  const isCancelled = run.executions().some((one) => one.id === attempt.execution && one.cancelled);
  run.record.draining = true;
  closeAttempt(run, attempt, phase, failure);
  if (!isCancelled && retry(run, attempt, failure)) return;
  if (!isCancelled || run.record.commitInDoubt) run.halt(failure);
  run.apply({ type: 'lost', id: attempt.execution, failure: toMachineFailure(failure) });
}

async function acceptEntry(
  run: ActiveRun,
  attempt: AttemptRecord,
  report: EntryReport,
  { fileChanges, logTail, rows }: CheckedReport,
): Promise<void> {
  const failure = report.failure && { ...toRunFailure(report.failure, 'EntryFailed'), logTail };
  if (failure && !(await run.store.forbidCommit(attempt.id))) run.record.commitInDoubt = true;
  if (failure && !attempt.stopping && retry(run, attempt, failure)) {
    return closeAttempt(run, attempt, 'Failed', failure);
  }
  const conflict = await acceptFileChanges(run, attempt.id, fileChanges);
  if (conflict) return giveUp(run, attempt, conflict, 'Failed');
  // A shared pod has only the files that it began with, and those that it wrote.
  if (fileChanges.length > 0)
    run.stopSharing((pod) => pod !== attempt.pod || attempt.fragments !== undefined);
  const entry = findEntry(run.pass.status, run.assignmentOf(attempt));
  if (entry) noteRound(entry, failure !== undefined, rows);
  closeAttempt(run, attempt, phaseOf(report), failure);
  if (report.child) await run.addGraph(report.child.graph);
  run.apply({ type: 'finished', id: attempt.execution, report });
}

function phaseOf({ failure, child, result }: EntryReport): EntryStatus['phase'] {
  if (failure) return 'Failed';
  if (child) return 'Entered';
  return result.success ? 'Succeeded' : 'False';
}

/** What the failed attempt did to carried files is dropped, so the next starts in a clean pod. */
function retry(run: ActiveRun, attempt: AttemptRecord, { reason }: RunFailure): boolean {
  const { pass, record } = run;
  const assignment = run.assignmentOf(attempt);
  const delay = retryDelay(overridesFor(run.spec, assignment).retry, attempt.retries, reason);
  if (delay === undefined || record.commitInDoubt) return false;
  run.stopSharing((pod) => pod === attempt.pod);
  run.addAttempt(attempt.execution, attempt.retries + 1, new Date(pass.now + delay).toISOString());
  pass.tell('Normal', 'RetryingEntry', `Trying "${assignment?.entry}" again in ${delay / 1000} s`);
  return true;
}

function closeAttempt(
  run: ActiveRun,
  attempt: AttemptRecord,
  phase: EntryStatus['phase'],
  failure?: RunFailure,
): void {
  const { pass, store, record } = run;
  const assignment = run.assignmentOf(attempt);
  const entry = findEntry(pass.status, assignment);
  pass.endedAttempts.push({
    ...attempt,
    entry: assignment && { name: assignment.entry, type: assignment.type, callers: entry?.job },
    phase,
    reason: failure?.reason,
  });
  const message = failure && describeRunFailure(failure);
  if (entry) {
    Object.assign(entry, { phase, finishedAt: pass.timestamp, message, logTail: failure?.logTail });
    for (const step of entry.steps ?? []) if (step.state !== 'Done') step.state = 'Stopped';
    if (failure) entry.failures = (entry.failures ?? 0) + 1;
  }
  if (message) pass.tell('Warning', phase === 'Lost' ? 'EntryLost' : 'EntryFailed', message);
  if (record.draining || attempt.stopping) run.stopSharing((pod) => pod === attempt.pod);
  run.removeAttempt(attempt);
  pass.afterWrite.push(async () => {
    await store.acknowledge(attempt.id);
    await store.objects.delete(OBJECT_NAMES.assignment(attempt.id));
  });
}
