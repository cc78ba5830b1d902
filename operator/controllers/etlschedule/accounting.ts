import { SamovarError } from '../../../runner/errors.js';
import { SCHEDULE_DEFAULTS } from '../../api/etlschedule-spec.js';
import type { Trigger } from '../../api/etlschedule.js';
import type { Review } from './review.js';
import { buildRun } from './runs.js';
import { Timetable, type Tick } from './timetable.js';

/** Sees that each tick that has passed has a run or an outcome, and then adopts the spec's line. */
export function accountForTicks(review: Review): void {
  const { status, spec, timetable } = review;
  if (spec.suspend) {
    status.timetable = undefined;
    return;
  }
  const now = new Date(review.now).toISOString();
  const wanted = { schedule: timetable.schedule, timeZone: timetable.zone.id };
  const old = status.timetable;
  if (old) old.accountedUntil = settleTicks(review, new Timetable(old), old.accountedUntil);
  if (old?.schedule !== wanted.schedule || old.timeZone !== wanted.timeZone) {
    status.timetable = { ...wanted, since: old?.since ?? now, accountedUntil: now };
  }
}

/** Gives the time up to which no tick is open any more. */
function settleTicks(review: Review, timetable: Timetable, accountedUntil: string): string {
  const { startingDeadlineSeconds, catchUp } = { ...SCHEDULE_DEFAULTS, ...review.spec };
  const hasRun = new Set(review.runs.map(({ tick }) => tick));
  const late: Tick[] = [];
  let settled = Date.parse(accountedUntil);
  let isAnyOpen = false;
  for (const tick of timetable.between(settled, review.now)) {
    if (!hasRun.has(tick.id) && !review.ledger.outcomeOf(tick.id)) {
      const isLate = review.hasReached(tick.at + startingDeadlineSeconds * 1000);
      if (isLate) late.push(tick);
      else if (tick.isInGap) startRun(review, timetable, tick, 'Schedule');
      isAnyOpen ||= !isLate;
    }
    if (!isAnyOpen) settled = tick.at;
  }

  const latest = catchUp ? late.slice(-catchUp.limit) : [];
  const caught = latest.filter((tick) => startRun(review, timetable, tick, 'CatchUp'));
  if (caught.length > 0) review.tell('Normal', 'CatchingUp', `Running ${describe(caught)} late`);
  const missed = late.filter((tick) => !caught.includes(tick));
  for (const { id } of missed) review.ledger.record(id, 'Missed', timetable.schedule);
  if (missed.length > 0) {
    const cause = `No run was submitted within ${startingDeadlineSeconds} s for ${describe(missed)}`;
    review.reportMiss(describe(missed), missed.at(-1)!.id, cause);
  }
  return new Date(settled).toISOString();
}

function startRun(review: Review, { zone }: Timetable, tick: Tick, trigger: Trigger): boolean {
  try {
    review.newJobs.push(buildRun(review.schedule, zone, { ...tick, trigger }));
    return true;
  } catch (error) {
    // A bad mask, which the conditions show.
    if (error instanceof SamovarError) return false;
    throw error;
  }
}

function describe(ticks: Tick[]): string {
  const [first, last] = [ticks[0].id, ticks.at(-1)!.id];
  return ticks.length === 1 ? first : `${ticks.length} ticks from ${first} to ${last}`;
}
