import { messageOf } from '../../../runner/errors.js';
import { Ledger } from './ledger.js';
import type { Review, Upstream } from './review.js';
import { timetableOf, type Run } from './runs.js';
import { dayOfTick, type Tick, type Timetable } from './timetable.js';

/** The first schedule of `after` that has yet to succeed for a run's day, in words. */
export function awaitedUpstream(review: Review, run: Run): string | undefined {
  const at = Date.parse(run.scheduledAt);
  const day = run.tick ? dayOfTick(run.tick) : review.timetable.dayOf(at);
  for (const { name } of review.spec.after ?? []) {
    const upstream = review.findUpstream(name);
    const lack = upstream ? lackOfSuccess(upstream, day, at) : ', which does not exist';
    if (lack) return `the schedule ${name}${lack}`;
  }
  return undefined;
}

function lackOfSuccess(upstream: Upstream, day: string, at: number): string | undefined {
  try {
    const timetable = timetableOf(upstream);
    const { id } = counterpart(timetable, day, at);
    const outcome = new Ledger(upstream.status, timetable.zone.id).outcomeOf(id);
    if (outcome === 'Succeeded') return undefined;
    return ` to succeed for ${id}${outcome ? ` (it is ${outcome})` : ''}`;
  } catch (error) {
    return `, where ${messageOf(error)}`;
  }
}

/** That day's last tick that is not later; else its first; else the last of an earlier day. */
function counterpart(timetable: Timetable, day: string, at: number): Tick {
  const ticks = timetable.ticksOn(day);
  return ticks.findLast((tick) => tick.at <= at) ?? ticks.at(0) ?? timetable.latest(at);
}

/** The names along a chain of `after` that leads back to the schedule. */
export function findCycle({ schedule, spec, findUpstream }: Review): string[] | undefined {
  const own = schedule.metadata.name;
  const chains = new Map((spec.after ?? []).map(({ name }) => [name, [own, name]]));
  for (const [name, chain] of chains) {
    if (name === own) return chain;
    for (const next of findUpstream(name)?.spec.after ?? []) {
      if (!chains.has(next.name)) chains.set(next.name, [...chain, next.name]);
    }
  }
  return undefined;
}
