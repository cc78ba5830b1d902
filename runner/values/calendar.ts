import type { WeekRules } from './locales.js';
import { instantOfWallTime, type Zone } from './zones.js';

export { weekRules, type WeekRules } from './locales.js';
export { findZone, UTC, type Zone } from './zones.js';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A date as Java's GregorianCalendar has it: Julian before 15 October 1582. */
export interface LocalDate {
  /** 0 is 1 BC. */
  readonly year: number;
  /** 1 is January. */
  readonly month: number;
  readonly day: number;
}

export interface LocalTime extends LocalDate {
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
  readonly millisecond: number;
  /** Local days since 1970. */
  readonly epochDay: number;
  /** Milliseconds ahead of UTC. */
  readonly offset: number;
}

export type TimeUnit =
  'year' | 'month' | 'week' | 'day' | 'hour' | 'minute' | 'second' | 'millisecond';

export const ISO_WEEKS: WeekRules = { firstWeekday: 2, minimalDays: 4 };

const FIRST_GREGORIAN_DAY = -141_427;
/** Days from 1 March of the year 0 to 1970. Years that start in March have their leap day last. */
const GREGORIAN_EPOCH = 719_468;
const JULIAN_EPOCH = 719_470;
const UNIT_LENGTHS = { hour: HOUR, minute: MINUTE, second: SECOND, millisecond: 1 };

function modulo(value: number, divisor: number): number {
  return value - Math.floor(value / divisor) * divisor;
}

/** Days since 1970. A month or day out of range rolls over. */
export function epochDayOf(year: number, month: number, day: number): number {
  const months = year * 12 + month - 3;
  const years = Math.floor(months / 12);
  const inYear = Math.floor((153 * (months - years * 12) + 2) / 5) + day - 1;
  const julian = years * 365 + Math.floor(years / 4) + inYear;
  const gregorian = julian - Math.floor(years / 100) + Math.floor(years / 400) - GREGORIAN_EPOCH;
  return gregorian >= FIRST_GREGORIAN_DAY ? gregorian : julian - JULIAN_EPOCH;
}

export function dateOfEpochDay(epochDay: number): LocalDate {
  let days = epochDay + JULIAN_EPOCH;
  if (epochDay >= FIRST_GREGORIAN_DAY) {
    // Putting back the leap days that centuries skip makes the count a Julian one.
    days = epochDay + GREGORIAN_EPOCH;
    const centuries = Math.floor((4 * days + 3) / 146_097);
    days += centuries - (centuries >> 2);
  }
  const years = Math.floor((4 * days + 3) / 1461);
  const inYear = (days - Math.floor((1461 * years) / 4)) | 0;
  const fromMarch = ((5 * inYear + 2) / 153) | 0;
  return {
    year: fromMarch < 10 ? years : years + 1,
    month: fromMarch < 10 ? fromMarch + 3 : fromMarch - 9,
    day: inYear - (((153 * fromMarch + 2) / 5) | 0) + 1,
  };
}

export function toLocal(instant: number, zone: Zone): LocalTime {
  const offset = zone.offsetAt(instant);
  const epochDay = Math.floor((instant + offset) / DAY);
  const time = (instant + offset - epochDay * DAY) | 0;
  const { year, month, day } = dateOfEpochDay(epochDay);
  return {
    year,
    month,
    day,
    hour: (time / HOUR) | 0,
    minute: ((time / MINUTE) | 0) % 60,
    second: ((time / SECOND) | 0) % 60,
    millisecond: time % SECOND,
    epochDay,
    offset,
  };
}

/** Parts out of range roll over, as in a lenient Calendar. */
export function fromLocal(local: LocalDate & Partial<LocalTime>, zone: Zone): number {
  const { year, month, day, hour = 0, minute = 0, second = 0, millisecond = 0 } = local;
  const time = hour * HOUR + minute * MINUTE + second * SECOND + millisecond;
  return instantOfWallTime(epochDayOf(year, month, day) * DAY + time, zone);
}

/** 1 is Sunday. */
export function weekdayOf(epochDay: number): number {
  return modulo(epochDay + 4, 7) + 1;
}

export function dayOfYear({ year, epochDay }: LocalTime): number {
  return epochDay - epochDayOf(year, 1, 1) + 1;
}

export function daysInMonth(year: number, month: number): number {
  return dateOfEpochDay(epochDayOf(year, month + 1, 1) - 1).day;
}

export function startOfWeek(epochDay: number, firstWeekday: number): number {
  return epochDay - modulo(weekdayOf(epochDay) - firstWeekday, 7);
}

/** The day on which week 1 starts, counting from the first of the given month. */
export function startOfFirstWeek(year: number, month: number, rules: WeekRules): number {
  return startOfWeek(epochDayOf(year, month, rules.minimalDays), rules.firstWeekday);
}

export function weekYear({ year, epochDay }: LocalTime, rules: WeekRules): number {
  if (epochDay < startOfFirstWeek(year, 1, rules)) return year - 1;
  return epochDay < startOfFirstWeek(year + 1, 1, rules) ? year : year + 1;
}

export function weekOfYear(local: LocalTime, rules: WeekRules): number {
  return Math.floor((local.epochDay - startOfFirstWeek(weekYear(local, rules), 1, rules)) / 7) + 1;
}

export function weekOfMonth({ year, month, epochDay }: LocalTime, rules: WeekRules): number {
  return Math.floor((epochDay - startOfFirstWeek(year, month, rules)) / 7) + 1;
}

function addMonths(instant: number, months: number, zone: Zone): number {
  const local = toLocal(instant, zone);
  const month = local.month + months;
  const day = Math.min(local.day, daysInMonth(local.year, month));
  return fromLocal({ ...local, month, day }, zone);
}

/** Keeps the time of day across a change of offset, unless that would change the date. */
function addDays(instant: number, days: number, zone: Zone): number {
  const moved = instant + days * DAY;
  const adjusted = moved + zone.offsetAt(instant) - zone.offsetAt(moved);
  if (adjusted === moved) return moved;
  const wanted = toLocal(instant, zone).epochDay + days;
  return toLocal(adjusted, zone).epochDay === wanted ? adjusted : moved;
}

/** Java's `Calendar.add`: days and longer units keep the local time, shorter ones are elapsed. */
export function addTime(instant: number, unit: TimeUnit, amount: number, zone: Zone): number {
  if (amount === 0) return instant;
  if (unit === 'year') return addMonths(instant, amount * 12, zone);
  if (unit === 'month') return addMonths(instant, amount, zone);
  if (unit === 'week') return addDays(instant, amount * 7, zone);
  if (unit === 'day') return addDays(instant, amount, zone);
  return instant + amount * UNIT_LENGTHS[unit];
}

/** The start of the local year, month, day and so on that holds the instant. */
export function truncateTime(instant: number, unit: Exclude<TimeUnit, 'week'>, zone: Zone): number {
  const { year, month, day, offset } = toLocal(instant, zone);
  if (unit === 'year') return fromLocal({ year, month: 1, day: 1 }, zone);
  if (unit === 'month') return fromLocal({ year, month, day: 1 }, zone);
  if (unit === 'day') return fromLocal({ year, month, day }, zone);
  return instant - modulo(instant + offset, UNIT_LENGTHS[unit]);
}

/** A Timestamp as a Date: what is below a millisecond is dropped. */
export function millisOfTimestamp(nanos: bigint): number {
  const millis = nanos / 1_000_000n;
  return Number(nanos < millis * 1_000_000n ? millis - 1n : millis);
}

export function timestampOfMillis(millis: number): bigint {
  return BigInt(millis) * 1_000_000n;
}

/** Java's `Timestamp.getNanos`. */
export function nanosOfSecond(nanos: bigint): number {
  return modulo(Number(nanos % 1_000_000_000n), 1e9);
}
