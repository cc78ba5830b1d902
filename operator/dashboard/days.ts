import { SamovarError } from '../../runner/errors.js';
import type { TickOutcome } from '../api/etlschedule-status.js';
import type { EtlSchedule } from '../api/etlschedule.js';
import { timetableOf } from '../controllers/etlschedule/runs.js';
import { dayOfTick, Timetable } from '../controllers/etlschedule/timetable.js';

/** `Missing`: the cron line names the day, and there is no record of it, as when suspended. */
export type DayState = TickOutcome | 'Running' | 'Missing';

/** A day with several ticks has the first of these that any of them has. */
export const DAY_STATES = [
  'Failed',
  'Missed',
  'Running',
  'Succeeded',
  'Skipped',
  'Missing',
] as const;

export interface Days {
  today: string;
  stateOf: (day: string) => DayState | undefined;
}

/** In the schedule's own zone. Gives nothing if it never had a usable cron line. */
export function daysOf(schedule: EtlSchedule, now: number): Days | undefined {
  const timetable = usableTimetable(schedule);
  if (!timetable) return undefined;
  const { ledger = [], lastRun, forgottenUntil = '' } = schedule.status;
  const lines = [...new Set(ledger.map((range) => range.schedule))];
  const timetables = new Map(lines.map((line) => [line, new Timetable({ schedule: line })]));
  const today = timetable.dayOf(now);
  const firstDay = timetable.dayOf(Date.parse(schedule.metadata.creationTimestamp));

  function stateOf(day: string): DayState | undefined {
    const ranges = ledger.filter((range) => {
      const [from, to] = [dayOfTick(range.from), dayOfTick(range.to)];
      if (day === from || day === to) return true;
      return from < day && day < to && timetables.get(range.schedule)!.firesOn(day);
    });
    const states: DayState[] = ranges.map(({ outcome }) => outcome);
    const isUnderWay = lastRun && ['Pending', 'Running'].includes(lastRun.phase);
    if (isUnderWay && dayOfTick(lastRun.tick) === day) states.push('Running');
    const isOnRecord = day > firstDay && day > dayOfTick(forgottenUntil) && day < today;
    if (isOnRecord && timetable!.firesOn(day)) states.push('Missing');
    return DAY_STATES.find((state) => states.includes(state));
  }
  return { today, stateOf };
}

function usableTimetable(schedule: EtlSchedule): Timetable | undefined {
  try {
    return timetableOf(schedule);
  } catch (error) {
    if (error instanceof SamovarError) return undefined;
    throw error;
  }
}
