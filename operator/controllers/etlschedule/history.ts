import { SCHEDULE_DEFAULTS } from '../../api/etlschedule-spec.js';
import type { PastRun, TickOutcome } from '../../api/etlschedule-status.js';
import { pendingNotice, wasReplaced } from '../../notices/due.js';
import type { Review } from './review.js';
import type { Run } from './runs.js';

/** Puts the outcome of each run that has ended, or is being deleted, into the ledger. */
export function recordOutcomes(review: Review): void {
  const { status, ledger } = review;
  for (const run of review.runs) {
    const { tick, name, scheduledAt, job } = run;
    if (tick === undefined) continue;
    const outcome = outcomeOf(run);
    // A run that never began, such as a second one for its tick, changes no earlier outcome.
    if (outcome && !(run.isHeld && ledger.outcomeOf(tick))) review.record(tick, outcome);
    if (run.isHeld) continue;
    const phase = outcome ?? job.status.phase ?? 'Pending';
    const past = { tick, scheduledAt, name, phase, finishedAt: job.status.finishedAt };
    status.lastRun = later(status.lastRun, past);
    if (outcome === 'Succeeded') status.lastSuccess = later(status.lastSuccess, past);
  }
}

function outcomeOf({ job, isHeld }: Run): TickOutcome | undefined {
  const { finishedAt, failure } = job.status;
  if (finishedAt) return wasReplaced(job) ? 'Skipped' : failure ? 'Failed' : 'Succeeded';
  if (job.metadata.deletionTimestamp) return isHeld ? 'Skipped' : 'Failed';
  return undefined;
}

function later(known: PastRun | undefined, run: PastRun): PastRun {
  return known && Date.parse(known.scheduledAt) > Date.parse(run.scheduledAt) ? known : run;
}

/** Keeps the EtlJobs that ended last, and any whose notice has yet to go out. */
export function applyHistoryLimits(review: Review): void {
  const limits = { ...SCHEDULE_DEFAULTS, ...review.spec };
  const ended = review.runs
    .filter(({ job }) => job.status.finishedAt && !job.metadata.deletionTimestamp)
    .sort((a, b) => b.job.status.finishedAt!.localeCompare(a.job.status.finishedAt!));
  const old = [
    ...ended.filter(({ job }) => !job.status.failure).slice(limits.successfulRunsHistoryLimit),
    ...ended.filter(({ job }) => job.status.failure).slice(limits.failedRunsHistoryLimit),
  ];
  for (const run of old) if (!pendingNotice(run.job)) review.discarded.add(run);
}
