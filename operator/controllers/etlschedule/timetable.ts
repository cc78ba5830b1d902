import { Cron, CronPattern } from 'croner';
import { messageOf, SamovarError } from '../../../runner/errors.js';
import { findZone, type Zone } from '../../../runner/values/zones.js';
import { SCHEDULE_DEFAULTS } from '../../api/etlschedule-spec.js';

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;

/** 29 February can be eight years away. */
const LONGEST_SEARCH_DAYS = 8 * 366;

/** The library knows more, such as `L` and `#`, than a CronJob can follow. */
const STANDARD_FIELD =
  /^([\d*?,/-]|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|sun|mon|tue|wed|thu|fri|sat)+$/i;

export interface Tick {
  /**
   * `2024-06-01` if there is one tick a day, and else `2024-06-01T02:30`, with `b` added in an
   * hour that the clocks repeat. It is local time.
   */
  id: string;
  at: number;
  /** The local time that the cron line names, counted as if it were UTC. */
  wall: number;
  /** The clocks skip that time, and so does a CronJob. */
  isInGap: boolean;
}

export function dayOfWall(wall: number): string {
  return new Date(wall).toISOString().slice(0, 10);
}

export function dayOfTick(id: string): string {
  return id.slice(0, 10);
}

export function addDays(day: string, days: number): string {
  return dayOfWall(Date.parse(day) + days * DAY_MS);
}

/** Unlike `findZone`, it does not take a misspelt name for GMT. */
export function requireZone(timeZone: string = SCHEDULE_DEFAULTS.timeZone): Zone {
  try {
    new Intl.DateTimeFormat('en-US', { timeZone });
    if (/^[a-z]/i.test(timeZone)) return findZone(timeZone);
  } catch {
    // Reported below, as an offset is.
  }
  throw new SamovarError(
    'Usage',
    `"${timeZone}" is not a time zone; use a name such as Europe/Berlin`,
  );
}

/**
 * The ticks of a cron line in a zone. A line that names its hours has each of its times once a
 * day, whatever the clocks do. One that runs in every hour follows real time.
 */
export class Timetable {
  readonly schedule: string;
  readonly zone: Zone;
  readonly #pattern: CronPattern;
  /** Matches the local midnight of each day that has ticks. */
  readonly #days: Cron;
  /** Milliseconds after local midnight. */
  readonly #times: number[];
  #latest?: { day: string; ticks: Tick[] };

  constructor({ schedule, timeZone }: { schedule: string; timeZone?: string }) {
    this.schedule = schedule.trim();
    this.zone = requireZone(timeZone);
    this.#pattern = parsePattern(this.schedule);
    const { hour, minute } = this.#pattern;
    this.#times = chosen(hour).flatMap((h) => chosen(minute).map((m) => (h * 60 + m) * MINUTE_MS));
    const dayFields = this.cronJobLine.split(' ').slice(2).join(' ');
    this.#days = new Cron(`0 0 ${dayFields}`, { utcOffset: 0 });
    if (!this.#days.nextRun()) throw badLine(this.schedule, 'no day matches it');
  }

  /** The same ticks, in plain lists, which every reader of cron lines takes alike. */
  get cronJobLine(): string {
    const { minute, hour, day, month, dayOfWeek, starDOM, starDOW } = this.#pattern;
    const list = (field: number[], first = 0, isStar = field.every(Boolean)) =>
      isStar ? '*' : chosen(field, first).join();
    const days = [list(day, 1, starDOM), list(month, 1), list(dayOfWeek, 0, starDOW)];
    return [list(minute), list(hour), ...days].join(' ');
  }

  dayOf(instant: number): string {
    return dayOfWall(instant + this.zone.offsetAt(instant));
  }

  firesOn(day: string): boolean {
    return this.#days.match(new Date(day));
  }

  /** In the order of time. */
  ticksOn(day: string): Tick[] {
    if (this.#latest?.day !== day) this.#latest = { day, ticks: this.#findTicks(day) };
    return this.#latest.ticks;
  }

  find(id: string): Tick | undefined {
    return this.ticksOn(dayOfTick(id)).find((tick) => tick.id === id);
  }

  /** The first tick after an instant. */
  next(instant: number): Tick {
    return this.#search(instant, 1, (ticks) => ticks.find(({ at }) => at > instant));
  }

  /** The last tick at or before an instant. */
  latest(instant: number): Tick {
    return this.#search(instant, -1, (ticks) => ticks.findLast(({ at }) => at <= instant));
  }

  /** The ticks after one instant, up to and with another. */
  *between(after: number, until: number): Generator<Tick> {
    const lastDay = addDays(this.dayOf(until), 1);
    for (let day = addDays(this.dayOf(after), -1); day <= lastDay; day = addDays(day, 1)) {
      yield* this.ticksOn(day).filter(({ at }) => at > after && at <= until);
    }
  }

  /** It starts a day early, since clocks that change at midnight move a tick into another day. */
  #search(instant: number, step: 1 | -1, pick: (ticks: Tick[]) => Tick | undefined): Tick {
    for (let days = -1; days <= LONGEST_SEARCH_DAYS; days++) {
      const found = pick(this.ticksOn(addDays(this.dayOf(instant), days * step)));
      if (found) return found;
    }
    throw badLine(this.schedule, 'no day matches it');
  }

  #findTicks(day: string): Tick[] {
    if (!this.firesOn(day)) return [];
    const midnight = Date.parse(day);
    const ticks = this.#times.flatMap((time) => this.#ticksAt(day, midnight + time));
    // A skipped 02:30 moves to 03:30, where there may be a tick already.
    const regular = new Set(ticks.filter(({ isInGap }) => !isInGap).map(({ at }) => at));
    return ticks
      .filter(({ isInGap, at }) => !isInGap || !regular.has(at))
      .sort((a, b) => a.at - b.at);
  }

  #ticksAt(day: string, wall: number): Tick[] {
    const { zone } = this;
    const id = this.#times.length === 1 ? day : new Date(wall).toISOString().slice(0, 16);
    const followsRealTime = this.#pattern.hour.every(Boolean);
    const readings = [...new Set([-DAY_MS, DAY_MS].map((by) => wall - zone.offsetAt(wall + by)))];
    const [first, second] = readings.filter((at) => at + zone.offsetAt(at) === wall);
    if (first === undefined) {
      return followsRealTime ? [] : [{ id, wall, at: readings[0], isInGap: true }];
    }
    const tick = { id, wall, at: first, isInGap: false };
    if (second === undefined || !followsRealTime) return [tick];
    return [tick, { ...tick, id: `${id}b`, at: second }];
  }
}

function parsePattern(line: string): CronPattern {
  const odd = line.split(/\s+/).find((field) => !STANDARD_FIELD.test(field));
  if (odd && !line.startsWith('@')) throw badLine(line, `"${odd}" is not a standard field`);
  try {
    return new CronPattern(line, undefined, { mode: line.startsWith('@') ? 'auto' : '5-part' });
  } catch (error) {
    throw badLine(line, messageOf(error).replace(/^CronPattern: /, ''));
  }
}

function chosen(field: number[], first = 0): number[] {
  return field.flatMap((isChosen, index) => (isChosen ? index + first : []));
}

function badLine(line: string, why: string): SamovarError {
  return new SamovarError('Usage', `the cron line "${line}" cannot be used: ${why}`);
}
