import { randomUUID } from 'node:crypto';
import { shortHash } from '../../operator/api/names.js';
import { SamovarError } from '../../runner/errors.js';
import { instantOfWallTime, type Zone } from '../../runner/values/zones.js';
import { momentAt, type Moment } from '../../operator/controllers/etlschedule/time-values.js';
import {
  DAY_MS,
  dayOfWall,
  MINUTE_MS,
  type Tick,
  type Timetable,
} from '../../operator/controllers/etlschedule/timetable.js';

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[-+]\d\d:\d\d)?)?$/;

/** CronJobs were first given a time zone in 2022; an earlier time is a date in a name. */
const EARLIEST_JOB = Date.UTC(2022, 0);

export function readDay(word: string): string {
  const midnight = /^\d{4}-\d\d-\d\d$/.test(word) ? Date.parse(word) : NaN;
  if (!Number.isNaN(midnight) && dayOfWall(midnight) === word) return word;
  throw new SamovarError('Usage', `"${word}" is not a day; write it as 2024-06-01`);
}

/** Local time, unless it ends with an offset. A day alone is its midnight. */
export function readMoment(word: string, zone: Zone): Moment {
  const [, day, minute = '00:00', second = '', offset] = TIME.exec(word) ?? [];
  const time = day ? Date.parse(`${readDay(day)}T${minute}${second}${offset ?? 'Z'}`) : NaN;
  if (Number.isNaN(time)) {
    throw new SamovarError('Usage', `"${word}" is not a time; write it as 2024-06-01T02:30`);
  }
  return offset ? momentAt(time, zone) : { wall: time, at: instantOfWallTime(time, zone) };
}

/** A tick by its id, or by its time. */
export function readTick(word: string, timetable: Timetable): Tick {
  const moment = readMoment(word.replace(/b$/, ''), timetable.zone);
  const tick = timetable.find(word) ?? tickAt(moment, timetable);
  if (tick) return tick;
  const next = timetable.next(moment.at).id;
  throw new SamovarError(
    'Usage',
    `${word} is no tick of ${timetable.schedule}; the next is ${next}`,
  );
}

/** A CronJob fires twice at a time that the clocks repeat, and both are the one tick. */
export function tickAt({ at, wall }: Moment, timetable: Timetable): Tick | undefined {
  const ticks = timetable.ticksOn(dayOfWall(wall));
  return ticks.find((tick) => tick.at === at) ?? ticks.find((tick) => tick.wall === wall);
}

/** A CronJob ends the name of each Job with its scheduled time, in minutes since 1970. */
export function timeOfJob(name: string, now: number): number | undefined {
  const time = Number(/-(\d{8})$/.exec(name)?.[1]) * MINUTE_MS;
  return time >= EARLIEST_JOB && time <= now + DAY_MS ? time : undefined;
}

/** The end of the name of a run that has no tick. Each pod of one Job gets the same. */
export function manualSuffix(jobName: string = randomUUID()): string {
  return `manual-${shortHash(jobName, 8)}`;
}
