import { messageOf } from '../../../runner/errors.js';
import { settleConditions, type WantedCondition } from '../../api/conditions.js';
import type { EtlScheduleStatus } from '../../api/etlschedule-status.js';
import type { EtlSchedule } from '../../api/etlschedule.js';
import type { Review } from './review.js';
import { specAt } from './runs.js';
import { momentAt } from './time-values.js';
import { Timetable } from './timetable.js';
import { findCycle } from './upstreams.js';

const MOST_ACTIVE = 100;

export interface Standing {
  /** `Stalled` needs an edit, and `Reconciling` may pass by itself. */
  type: 'Ready' | 'Reconciling' | 'Stalled';
  reason: string;
  message: string;
}

export function invalidSpec(error: unknown): Standing {
  return { type: 'Stalled', reason: 'InvalidSpec', message: messageOf(error) };
}

/** `trouble` is what stands in the way of the CronJob. */
export function summarise(review: Review, trouble?: Standing): void {
  const { status, spec, now } = review;
  const next = spec.suspend ? undefined : review.timetable.next(now);
  if (next) review.hasReached(next.at);
  status.nextRun = next && { tick: next.id, scheduledAt: new Date(next.at).toISOString() };
  const open = review.runs.filter(
    (run) => !run.job.status.finishedAt && !review.discarded.has(run),
  );
  status.active = open.length > 0 ? open.slice(0, MOST_ACTIVE).map(({ name }) => name) : undefined;
  const standing = problemOfSpec(review) ?? trouble ?? standingOf(review);
  Object.assign(status, review.ledger.stored, conditionsOf(review.schedule, standing, now));
}

export function conditionsOf(
  { metadata: { generation }, status }: EtlSchedule,
  { type, ...why }: Standing,
  now: number,
): EtlScheduleStatus {
  const wanted: WantedCondition[] = [{ type, status: 'True', ...why }];
  if (type !== 'Ready') wanted.unshift({ type: 'Ready', status: 'False', ...why });
  const timestamp = new Date(now).toISOString();
  const conditions = settleConditions(status.conditions, wanted, generation, timestamp);
  return { observedGeneration: generation, conditions };
}

function problemOfSpec(review: Review): Standing | undefined {
  const { spec } = review;
  try {
    const { zone } = new Timetable(spec);
    specAt(spec.template.spec, spec, momentAt(review.now, zone), zone);
  } catch (error) {
    return invalidSpec(error);
  }
  const cycle = findCycle(review);
  return cycle && invalidSpec(`it would wait for itself: ${cycle.join(' after ')}`);
}

function standingOf({ spec, findUpstream, timetable }: Review): Standing {
  const missing = spec.after?.find(({ name }) => !findUpstream(name));
  if (missing) {
    const message = `It comes after the schedule ${missing.name}, which does not exist`;
    return { type: 'Reconciling', reason: 'UpstreamMissing', message };
  }
  if (spec.suspend) return { type: 'Ready', reason: 'Suspended', message: 'spec.suspend is set' };
  const message = `It fires at ${timetable.schedule} in ${timetable.zone.id}`;
  return { type: 'Ready', reason: 'Scheduled', message };
}
