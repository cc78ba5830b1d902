import { messageOf, SamovarError } from '../../../runner/errors.js';
import { addTime, startOfWeek, truncateTime, UTC } from '../../../runner/values/calendar.js';
import { compileDateMask } from '../../../runner/values/date-mask.js';
import { formatOffset, instantOfWallTime, type Zone } from '../../../runner/values/zones.js';
import type { TimeValue } from '../../api/etlschedule-spec.js';
import { DAY_MS, MINUTE_MS, type Tick } from './timetable.js';

const MONDAY = 2;
const PERIODS = { Day: 'day', Month: 'month', Year: 'year' } as const;
const CALENDAR_UNITS = { y: 'year', mo: 'month', w: 'week', d: 'day' } as const;
const ELAPSED_UNITS = { h: 60 * MINUTE_MS, min: MINUTE_MS };

/** A scheduled time, both as an instant and as the clocks were meant to show it. */
export type Moment = Pick<Tick, 'at' | 'wall'>;

export function momentAt(at: number, zone: Zone): Moment {
  return { at, wall: at + zone.offsetAt(at) };
}

/** Days and longer units move on the calendar; hours and minutes are elapsed time. */
export function formatTimeValue(value: TimeValue, moment: Moment, zone: Zone, locale?: string) {
  let wall = startOfPeriod(moment.wall, value.startOf);
  let elapsed = 0;
  for (const [, amount, unit] of (value.offset ?? '').matchAll(/([-+]\d+)([a-z]+)/g)) {
    if (unit === 'h' || unit === 'min') elapsed += Number(amount) * ELAPSED_UNITS[unit];
    else wall = addTime(wall, CALENDAR_UNITS[unit as 'd'], Number(amount), UTC);
  }
  const at = wall === moment.wall ? moment.at : instantOfWallTime(wall, zone);
  // A time that the clocks skip is shown as it was asked for, or its date could change.
  const isSkipped = elapsed === 0 && momentAt(at, zone).wall !== wall;
  const timeZone = isSkipped ? `GMT${formatOffset(wall - at)}` : zone.id;
  try {
    return compileDateMask(value.mask, { timeZone, locale }).format(at + elapsed);
  } catch (error) {
    throw new SamovarError('Usage', `the mask "${value.mask}" cannot be used: ${messageOf(error)}`);
  }
}

function startOfPeriod(wall: number, period: TimeValue['startOf']): number {
  if (period === 'Week') return startOfWeek(Math.floor(wall / DAY_MS), MONDAY) * DAY_MS;
  return period ? truncateTime(wall, PERIODS[period], UTC) : wall;
}
