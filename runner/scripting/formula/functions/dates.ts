import { failed } from '../../../errors.js';
import {
  dayOfYear,
  daysInMonth,
  epochDayOf,
  findZone,
  fromLocal,
  SECOND,
  toLocal,
  weekdayOf,
  type LocalTime,
} from '../../../values/calendar.js';
import { quote } from '../../../values/text.js';
import { dateMask } from '../../compiled.js';
import { floor, subtract } from '../decimal.js';
import { Moment } from '../moment.js';
import { toInt, toMoment, toNumber, toText, type Operand, type Result } from '../operand.js';
import { lazy, strict, unary, type FormulaFunction, type FormulaFunctions } from './function.js';

/** Within four years, every length of month has come by. */
const MONTHS_TO_SHORTEST = 48;

const localOf = (value: Operand) => toMoment(value).local;
const ofLocal = (body: (local: LocalTime) => Result) => unary((value) => body(localOf(value)));

/** A function whose first parameter is the run's clock, in whole seconds. */
function ofNow(count: number, body: (now: number, ...args: Operand[]) => Result): FormulaFunction {
  return lazy(count, count, (args, now) =>
    strict(count, count, (...values) =>
      body(Math.floor(now() / SECOND) * SECOND, ...values),
    ).compile(args, now),
  );
}

function dayNear(now: number, days: number): Moment {
  const { year, month, day } = toLocal(now, findZone());
  return Moment.ofDate(year, month, day + days);
}

/** Kettle adds one period at a time, so a day that a short month cut stays cut. */
function wholePeriods(from: LocalTime, to: LocalTime, length: number): number {
  const months = (to.year - from.year) * 12 + to.month - from.month;
  let { day } = from;
  for (
    let passed = length;
    day > 28 && passed <= Math.min(months, MONTHS_TO_SHORTEST);
    passed += length
  ) {
    day = Math.min(day, daysInMonth(from.year, from.month + passed));
  }
  return Math.floor((day > to.day ? months - 1 : months) / length);
}

const yearStart = ({ year }: LocalTime, later = 0) => epochDayOf(year + later, 1, 1);

const DIFFERENCES = new Map<string, (from: LocalTime, to: LocalTime) => number>([
  ['d', (from, to) => to.epochDay - from.epochDay],
  ['m', (from, to) => wholePeriods(from, to, 1)],
  ['y', (from, to) => wholePeriods(from, to, 12)],
  ['ym', (from, to) => wholePeriods(from, to, 1) % 12],
  [
    'md',
    (from, to) => to.day - from.day + (to.day < from.day ? daysInMonth(to.year, to.month) : 0),
  ],
  [
    'yd',
    (from, to) => {
      const days = dayOfYear(to) - dayOfYear(from);
      return days < 0 ? days + yearStart(from, 1) - yearStart(from) : days;
    },
  ],
]);

function difference(start: Operand, end: Operand, unit: Operand): number {
  const measure = DIFFERENCES.get(toText(unit));
  if (!measure) throw failed(`DATEDIF takes d, m, y, ym, md or yd, not ${quote(toText(unit))}`);
  const [from, to] = [localOf(start), localOf(end)];
  return from.epochDay <= to.epochDay ? measure(from, to) : 0 - measure(to, from);
}

function weekday(date: Operand, numbering: Operand = 1): number {
  const fromSunday = weekdayOf(localOf(date).epochDay);
  const fromMonday = (fromSunday + 5) % 7;
  const found = [fromSunday, fromMonday + 1, fromMonday][toInt(numbering) - 1] as
    number | undefined;
  if (found === undefined)
    throw failed(`WEEKDAY takes the type 1, 2 or 3, not ${toText(numbering)}`);
  return found;
}

function parseDate(...args: Operand[]): Moment {
  const [text, mask, locale, timeZone] = args.map(toText);
  const millis = dateMask(mask, { locale: locale || undefined, timeZone, lenient: false }).parse(
    text,
  );
  if (millis === undefined) throw failed(`${quote(text)} does not match the date mask ${mask}`);
  return new Moment(millis, 'both');
}

export const dateFunctions: FormulaFunctions = {
  NOW: ofNow(0, (now) => new Moment(now, 'both')),
  TODAY: ofNow(0, (now) => dayNear(now, 0)),
  YESTERDAY: ofNow(0, (now) => dayNear(now, -1)),
  DATE: strict(3, 3, (year, month, day) => Moment.ofDate(toInt(year), toInt(month), toInt(day))),
  TIME: ofNow(3, (now, ...parts) => {
    const [[hour, minute, second], zone] = [parts.map(toInt), findZone()];
    return new Moment(fromLocal({ ...toLocal(now, zone), hour, minute, second }, zone), 'time');
  }),
  DATEVALUE: ofLocal(({ year, month, day }) => Moment.ofDate(year, month, day)),
  DATETIMEVALUE: unary((value) => new Moment(toMoment(value).millis, 'both')),
  TIMEVALUE: unary((value) => {
    const serial = toNumber(value);
    return Moment.ofSerial(subtract(serial, floor(serial)), 'time');
  }),
  PARSEDATE: strict(2, 4, parseDate),
  MONTHEND: ofLocal(({ year, month }) => Moment.ofDate(year, month, daysInMonth(year, month))),
  YEAR: ofLocal(({ year }) => year),
  MONTH: ofLocal(({ month }) => month),
  DAY: ofLocal(({ day }) => day),
  HOUR: ofLocal(({ hour }) => hour),
  MINUTE: ofLocal(({ minute }) => minute),
  SECOND: ofLocal(({ second }) => second),
  WEEKDAY: strict(1, 2, weekday),
  DATEDIF: strict(3, 3, difference),
  // As in Kettle, the years between count forward even if the second date is the earlier.
  DAYS: strict(2, 2, (start, end) => {
    const [from, to] = [localOf(start), localOf(end)];
    return dayOfYear(to) - dayOfYear(from) + Math.abs(yearStart(to) - yearStart(from));
  }),
};
