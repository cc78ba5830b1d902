import { SCHEDULE_DEFAULTS } from '../../api/etlschedule-spec.js';
import { REPLACED, type Trigger } from '../../api/etlschedule.js';
import { ANNOTATIONS } from '../../api/names.js';
import type { TickRecord } from './ledger.js';
import type { Review } from './review.js';
import type { Run } from './runs.js';
import { awaitedUpstream } from './upstreams.js';

const ANY_OUTCOME: TickRecord[] = ['Succeeded', 'Forgotten', 'Failed', 'Missed', 'Skipped'];

const FINAL_OUTCOMES: Record<Trigger, TickRecord[]> = {
  Schedule: ANY_OUTCOME,
  CatchUp: ANY_OUTCOME,
  Manual: ['Succeeded', 'Forgotten', 'Failed'],
  Backfill: ['Succeeded', 'Forgotten'],
  Rerun: [],
};

/** Whether a tick with this outcome gets no further run from this trigger. */
export function isSettled(outcome: TickRecord | undefined, trigger: Trigger): boolean {
  return outcome !== undefined && (FINAL_OUTCOMES[trigger] ?? ANY_OUTCOME).includes(outcome);
}

/** Lets each held run begin, keeps it waiting, or discards it. */
export function admitRuns(review: Review): void {
  const open = review.runs.filter(({ job }) => !job.status.finishedAt);
  const going = open.filter(({ isHeld }) => !isHeld);
  for (const run of open) {
    if (!run.isHeld || run.job.metadata.deletionTimestamp) continue;
    const hold = holdOf(review, run, going);
    if (review.discarded.has(run)) continue;
    review.annotate(run, ANNOTATIONS.hold, hold ?? null);
    if (!hold) going.push(run);
  }
}

function holdOf(review: Review, run: Run, going: Run[]): string | undefined {
  // A run that was stopped while it waited has failed, and a person may retry it.
  const trigger = run.job.status.handled?.retry ? 'Backfill' : run.trigger;
  if (run.tick && isSettled(review.ledger.outcomeOf(run.tick), trigger)) {
    review.discarded.add(run);
    return undefined;
  }
  return waitForUpstream(review, run) ?? waitForTurn(review, run, going);
}

function waitForUpstream(review: Review, run: Run): string | undefined {
  const awaited = awaitedUpstream(review, run);
  if (!awaited) return undefined;
  const { afterTimeoutSeconds } = { ...SCHEDULE_DEFAULTS, ...review.spec };
  const { uid, creationTimestamp } = run.job.metadata;
  if (review.hasReached(Date.parse(creationTimestamp) + afterTimeoutSeconds * 1000)) {
    if (run.tick && !review.ledger.outcomeOf(run.tick)) review.record(run.tick, 'Missed');
    review.reportMiss(uid, run.tick, `${run.name} waited ${afterTimeoutSeconds} s for ${awaited}`);
    review.discarded.add(run);
  }
  return `Waiting for ${awaited}`;
}

/** Only the clock skips or replaces a run. One that a person asked for takes its turn. */
function waitForTurn(review: Review, run: Run, going: Run[]): string | undefined {
  const { concurrencyPolicy } = { ...SCHEDULE_DEFAULTS, ...review.spec };
  if (concurrencyPolicy === 'Allow' || going.length === 0) return undefined;
  if (run.trigger === 'Schedule' && concurrencyPolicy === 'Forbid') {
    review.record(run.tick!, 'Skipped');
    review.tell('Warning', 'Skipped', `${run.tick} is skipped, since ${going[0].name} goes on`);
    review.discarded.add(run);
  }
  if (run.trigger === 'Schedule' && concurrencyPolicy === 'Replace') {
    for (const old of going.filter((one) => isReplaceable(one, run))) {
      review.annotate(old, ANNOTATIONS.stop, REPLACED + run.tick);
    }
  }
  return `Waiting for ${going[0].name} to end`;
}

/** A run is replaced once: if it goes on after that, a person has retried it. */
function isReplaceable({ trigger, scheduledAt, job }: Run, by: Run): boolean {
  if (job.metadata.annotations?.[ANNOTATIONS.stop]?.startsWith(REPLACED)) return false;
  return (trigger === 'Schedule' || trigger === 'CatchUp') && scheduledAt < by.scheduledAt;
}
