import { findZone, fromLocal, MINUTE, type Zone } from '../../values/calendar.js';
import { valueDefaults } from '../../values/defaults.js';
import { dateMask } from '../compiled.js';
import { nowOf, type ScriptHost } from '../host.js';
import { apply } from '../java/class.js';
import { DATE_STYLES, stylePattern, STYLES, TIME_STYLES } from '../java/date-styles.js';
import { JavaDate } from '../java/dates.js';
import { defineMethod, Wrapper } from './bridge.js';

const PARTS = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'] as const;
const HAS_ZONE = /\b(GMT|UTC?|[ECMP][SD]T)\b|:\d\d(\.\d+)?\s*(Z|[+-]\d\d)|^\d{4}(-\d\d){0,2}$/i;

/** The instant at which the zone's clocks show what UTC's show at `wall`. */
function instantAt(wall: number, zone: Zone): number {
  return Number.isNaN(wall)
    ? NaN
    : fromLocal({ year: 1970, month: 1, day: 1, millisecond: wall }, zone);
}

/** V8's local time is the process's, which `user.timezone` does not move. */
function moveToZone(prototype: object, zone: Zone): void {
  const offsetOf = (date: Date) =>
    Number.isNaN(date.getTime()) ? NaN : zone.offsetAt(date.getTime());
  const wallOf = (date: Date) => new Date(date.getTime() + offsetOf(date));
  const define = (name: string, body: (date: Date, args: unknown[]) => number) =>
    defineMethod(prototype, name, function (this: Date, ...args: unknown[]) {
      return body(this, args);
    });
  for (const part of [...PARTS, 'Day'] as const) {
    define(`get${part}`, (date) => wallOf(date)[`getUTC${part}`]());
  }
  for (const part of PARTS) {
    const set = Reflect.get(Date.prototype, `setUTC${part}`);
    define(`set${part}`, (date, args) =>
      date.setTime(instantAt(apply(set, wallOf(date), args) as number, zone)),
    );
  }
  define('getYear', (date) => date.getFullYear() - 1900);
  define('getTimezoneOffset', (date) => 0 - offsetOf(date) / MINUTE);
}

function parseInZone(given: unknown, zone: Zone): number {
  const text = String(given);
  if (HAS_ZONE.test(text)) return Date.parse(text);
  return instantAt(Date.parse(text + (/\dT\d/.test(text) ? 'Z' : ' UTC')), zone);
}

const english = (mask: string) => () => dateMask(mask, { locale: 'en_US' });
const long =
  (...tables: (typeof DATE_STYLES)[]) =>
  () =>
    dateMask(tables.map((table) => stylePattern(table, STYLES.LONG)).join(' '));

/** Rhino writes dates with Java's formats. */
const TEXT_MASKS = {
  toString: english("EEE MMM dd yyyy HH:mm:ss 'GMT'Z (zzz)"),
  toDateString: english('EEE MMM dd yyyy'),
  toTimeString: english("HH:mm:ss 'GMT'Z (zzz)"),
  toLocaleString: long(DATE_STYLES, TIME_STYLES),
  toLocaleDateString: long(DATE_STYLES),
  toLocaleTimeString: long(TIME_STYLES),
};

function defineTexts(prototype: object): void {
  for (const [name, mask] of Object.entries(TEXT_MASKS)) {
    defineMethod(prototype, name, function (this: Date) {
      return Number.isNaN(this.getTime()) ? 'Invalid Date' : mask().format(this.getTime());
    });
  }
}

/** The context's Date, with the run's clock and time zone. */
export function createDate(NativeDate: DateConstructor, host: ScriptHost): object {
  const { UTC, prototype } = NativeDate;
  const zone = valueDefaults().timeZone === undefined ? undefined : findZone();
  const parse = zone ? (text: unknown) => parseInZone(text, zone) : NativeDate.parse;

  function argumentsFor(args: unknown[]): unknown[] {
    if (args.length === 0) return [nowOf(host)];
    const given = Wrapper.targetOf(args[0]) ?? args[0];
    if (given instanceof JavaDate) return [given.millis];
    if (!zone) return args;
    if (args.length > 1) return [instantAt(apply(UTC, undefined, args) as number, zone)];
    const isText = Object.prototype.toString.call(given) === '[object String]';
    return isText ? [parseInZone(given, zone)] : args;
  }

  function ScriptDate(...args: unknown[]) {
    const date = Reflect.construct(NativeDate, argumentsFor(args)) as Date;
    return (new.target as unknown) ? date : date.toString();
  }

  if (zone) moveToZone(prototype, zone);
  defineMethod(prototype, 'constructor', ScriptDate);
  defineTexts(prototype);
  return Object.assign(ScriptDate, { parse, UTC, prototype, now: () => nowOf(host) });
}
