import type { RunFailure } from '../../api/etljob-status.js';
import { ANNOTATIONS } from '../../api/names.js';
import type { ActiveRun } from './active-run.js';
import { admitRun } from './admission.js';
import { forgetResumedFailure } from './entries.js';
import { describeRunFailure, toRunFailure } from './failures.js';
import { after, type Pass } from './pass.js';
import { pinCommit } from './pin.js';
import { retryDelay, runKeyOf } from './policy.js';
import { createAccessSecret, runIdOf, takeSnapshot } from './snapshot.js';
import { findWarnings } from './warnings.js';

const LARGEST_STATE = 512 * 1024;
const STOPPED = {
  reason: 'Stopped',
  cause: `it was stopped by the annotation ${ANNOTATIONS.stop}`,
};

/** An annotation acts once for each new value. */
function takeRequest({ job, status }: Pass, request: 'stop' | 'retry'): boolean {
  const token = job.metadata.annotations?.[ANNOTATIONS[request]];
  if (token === undefined || token === status.handled?.[request]) return false;
  status.handled = { ...status.handled, [request]: token };
  return true;
}

function archiveFolderOf({ job: { spec }, key }: Pass, run: string): string | undefined {
  return spec.logArchive && `${spec.logArchive.url.replace(/\/+$/, '')}/${key}/${run}`;
}

/** After a run has ended: starts afresh for a changed spec, or takes the run up again if asked. */
export async function reopen(pass: Pass): Promise<void> {
  const { status } = pass;
  const wantsRetry = takeRequest(pass, 'retry') && status.failure !== undefined;
  if (!status.finishedAt) return;
  takeRequest(pass, 'stop');
  if (status.runKey !== runKeyOf(pass.job.spec) || (wantsRetry && !status.run)) {
    const { observedGeneration, conditions, runNumber, handled } = status;
    pass.status = { observedGeneration, conditions, runNumber, handled };
  } else if (wantsRetry && status.run) {
    const { name: revision } = (await takeSnapshot(pass, status.run.id)).metadata;
    const cleared = { ending: undefined, commitInDoubt: undefined, deadlineFrom: undefined };
    Object.assign(status.run, { ...cleared, revision, resumeAt: pass.timestamp });
    status.run.reopenedAt = pass.timestamp;
    Object.assign(status, { finishedAt: undefined, failure: undefined, retries: undefined });
    status.logArchive = archiveFolderOf(pass, status.run.id);
  }
}

/** Gives a waiting EtlJob its run: a snapshot of the spec, a Secret, and a place in NATS. */
export async function begin(pass: Pass): Promise<void> {
  const { status, job } = pass;
  if (status.run || status.finishedAt) return;
  status.runKey = runKeyOf(job.spec);
  if (takeRequest(pass, 'stop')) return finish(pass, STOPPED);
  const hold = job.metadata.annotations?.[ANNOTATIONS.hold];
  if (hold !== undefined) pass.waiting = { reason: 'Held', message: hold };
  if (job.spec.suspend || hold !== undefined) return;
  const { repositoryRef } = job.spec.source;
  const pin = repositoryRef && (await pinCommit(pass, repositoryRef.name));
  if ((repositoryRef && !pin) || !admitRun(pass)) return;

  const runNumber = (status.runNumber ?? 0) + 1;
  const id = runIdOf(job, runNumber);
  await (await pass.services.broker.storeOf(pass.namespace, id)).create();
  const snapshot = await takeSnapshot(pass, id);
  await createAccessSecret(pass, id, snapshot);
  status.runNumber = runNumber;
  status.startedAt = pass.timestamp;
  status.logArchive = archiveFolderOf(pass, id);
  status.run = { id, revision: snapshot.metadata.name, pin, serial: 0, attempts: [] };
  status.source = pin && { digest: pin.digest, commit: pin.commit };
  pass.memory.graphs.clear();
  pass.tell('Normal', 'Started', `Run ${runNumber} of ${job.spec.file} has started`);
}

export function haltIfDue(run: ActiveRun): void {
  const { pass, record } = run;
  const { suspend, deadlineSeconds } = pass.job.spec;
  if (takeRequest(pass, 'stop')) {
    // It overrides an earlier reason, which a policy might retry.
    record.ending = undefined;
    run.halt(STOPPED);
  }
  const isPaused = suspend && !record.attempts.some((attempt) => attempt.pod);
  record.deadlineFrom = isPaused ? undefined : (record.deadlineFrom ?? pass.timestamp);
  const { deadlineFrom } = record;
  if (deadlineSeconds && deadlineFrom && pass.hasReached(after(deadlineFrom, deadlineSeconds))) {
    const cause = `the run took longer than its deadline of ${deadlineSeconds} s`;
    run.halt({ reason: 'DeadlineExceeded', cause });
  }
}

export function resumeIfDue(run: ActiveRun): void {
  const { pass, record } = run;
  if (!record.resumeAt || pass.job.spec.suspend) return;
  if (!pass.hasReached(Date.parse(record.resumeAt))) {
    pass.waiting ??= { reason: 'BackingOff', message: `The run resumes at ${record.resumeAt}` };
  } else if (admitRun(pass)) {
    record.resumeAt = undefined;
    run.apply({ type: 'resume' });
    for (const { assignment } of run.executions()) forgetResumedFailure(pass.status, assignment);
    pass.tell('Normal', 'Resumed', 'The run goes on at the entry that failed');
  }
}

/** Once nothing runs any more: ends the run, or has the retry policy take it up again. */
export function conclude(run: ActiveRun): void {
  const { pass, record, state } = run;
  if (Buffer.byteLength(record.state ?? '') > LARGEST_STATE) {
    const cause = `the job's variables and position take more than ${LARGEST_STATE} bytes`;
    return abandon(pass, { reason: 'LimitExceeded', cause });
  }
  const hasEnded = state ? state.outcome : record.ending;
  if (!hasEnded || record.attempts.length > 0 || record.draining || record.resumeAt) return;
  const failure = failureOf(run) ?? forbiddenWarning(pass);
  const retries = pass.status.retries ?? 0;
  const delay = failure && retryDelay(pass.job.spec.retry, retries, failure.reason);
  if (!failure || delay === undefined || record.commitInDoubt) return finish(pass, failure);

  pass.status.retries = retries + 1;
  record.ending = undefined;
  record.resumeAt = new Date(pass.now + delay).toISOString();
  pass.wakeBy(pass.now + delay);
  pass.tell('Warning', 'Retrying', `Resuming in ${delay / 1000} s: ${describeRunFailure(failure)}`);
}

/** Fails a run whose state can no longer be used. It cannot be resumed. */
export function abandon(pass: Pass, failure: RunFailure): void {
  const { run, entries = [] } = pass.status;
  Object.assign(run!, {
    attempts: [],
    sharedPods: undefined,
    state: undefined,
    abandoned: failure,
  });
  for (const entry of entries) if (entry.phase === 'Running') entry.phase = 'Lost';
  finish(pass, failure);
}

function failureOf({ state, record, pass }: ActiveRun): RunFailure | undefined {
  if (!state) return record.ending;
  const failure = state.outcome?.failure;
  if (!failure) return undefined;
  if (record.ending) return record.ending;
  const entry = pass.status.entries?.findLast((one) => one.name === failure.entry && one.message);
  return { ...toRunFailure(failure, 'EntryFailed'), pod: entry?.pod, logTail: entry?.logTail };
}

function forbiddenWarning({ job: { spec }, status }: Pass): RunFailure | undefined {
  const found = findWarnings(spec, status).find(({ reason }) => spec.failOn?.includes(reason));
  return found && { reason: found.reason, cause: `${found.cause}, and spec.failOn forbids that` };
}

function finish(pass: Pass, failure?: RunFailure): void {
  const { status } = pass;
  status.finishedAt = pass.timestamp;
  status.failure = failure;
  if (failure) return pass.tell('Warning', 'Failed', describeRunFailure(failure));
  pass.tell('Normal', 'Succeeded', `Run ${status.runNumber} has succeeded`);
  for (const { reason, cause } of findWarnings(pass.job.spec, status)) {
    pass.tell('Warning', reason, `The run has succeeded, but ${cause}`);
  }
  if (status.files) {
    const { count, examples } = status.files;
    const message = `${count} files that the run wrote end with it, such as ${examples[0]}`;
    pass.tell('Warning', 'FilesDiscarded', `${message}; to keep them, write to a volume or to S3`);
  }
}
