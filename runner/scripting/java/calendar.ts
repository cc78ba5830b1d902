import { unsupported } from '../../errors.js';
import {
  addTime,
  daysInMonth,
  findZone,
  fromLocal,
  toLocal,
  weekRules,
  weekYear,
  type WeekRules,
  type Zone,
} from '../../values/calendar.js';
import { daylightSaving } from '../../values/zones.js';
import { nowOf, type ScriptHost } from '../host.js';
import {
  applyFields,
  FIELD_NAMES,
  FIELDS,
  type FieldName,
  type PendingFields,
} from './calendar-fields.js';
import type { JavaClasses } from './class.js';
import { JavaDate } from './dates.js';
import { JavaException } from './exceptions.js';
import { Locale, TimeZone } from './locale.js';
import { intOf, numberOf, present } from './values.js';

const POSITIONAL: FieldName[] = [
  'YEAR',
  'MONTH',
  'DAY_OF_MONTH',
  'HOUR_OF_DAY',
  'MINUTE',
  'SECOND',
];

const nameOf = (field: unknown) => FIELD_NAMES[intOf(field)];

function fieldOf(field: unknown) {
  const found = FIELDS[nameOf(field)];
  if (!found) throw unsupported(`the Calendar field ${intOf(field)} is not supported here`);
  return found;
}

export class Calendar {
  #millis: number;
  #zone: Zone;
  #rules: WeekRules;
  #lenient = true;
  readonly #pending: PendingFields = new Map();

  constructor(millis: number, zone = findZone(), rules = weekRules()) {
    this.#millis = millis;
    this.#zone = zone;
    this.#rules = rules;
  }

  #resolve(): number {
    if (this.#pending.size === 0) return this.#millis;
    const parts = applyFields(toLocal(this.#millis, this.#zone), this.#pending, this.#rules);
    const wanted = [...this.#pending];
    this.#pending.clear();
    this.#millis = fromLocal(parts, this.#zone);
    const rolled = wanted.find(
      ([name, value]) => !this.#lenient && this.get(FIELD_NAMES.indexOf(name)) !== value,
    );
    if (rolled) throw new JavaException('IllegalArgumentException', rolled[0]);
    return this.#millis;
  }

  #put(name: FieldName, value: number): void {
    this.#pending.delete(name);
    this.#pending.set(name, value);
  }

  get(field: unknown): number {
    const millis = this.#resolve();
    if (nameOf(field) === 'DST_OFFSET') return daylightSaving(this.#zone, millis);
    if (nameOf(field) === 'ZONE_OFFSET') {
      return this.#zone.offsetAt(millis) - daylightSaving(this.#zone, millis);
    }
    return fieldOf(field).read(toLocal(millis, this.#zone), this.#rules);
  }

  set(...args: unknown[]): void {
    if (args.length > 2) return args.forEach((value, i) => this.#put(POSITIONAL[i], intOf(value)));
    fieldOf(args[0]);
    this.#put(nameOf(args[0]), intOf(args[1]));
  }

  add(field: unknown, amount: unknown): void {
    const { unit } = fieldOf(field);
    if (!unit) throw unsupported(`adding to the Calendar field ${nameOf(field)} is not supported`);
    this.#millis = addTime(this.#resolve(), unit, intOf(amount), this.#zone);
  }

  roll(field: unknown, amount: unknown): void {
    const least = this.getActualMinimum(field);
    const count = this.getActualMaximum(field) - least + 1;
    const current = this.get(field) - least;
    const moved = current + (amount === false ? -1 : intOf(amount));
    this.add(field, (((moved % count) + count) % count) - current);
  }

  clear(field?: unknown): void {
    if (field !== undefined) return this.set(field, this.getActualMinimum(field));
    this.setTimeInMillis(fromLocal({ year: 1970, month: 1, day: 1 }, this.#zone));
  }

  getTime(): JavaDate {
    return new JavaDate(this.#resolve());
  }

  getTimeInMillis(): bigint {
    return BigInt(this.#resolve());
  }

  setTime(date: JavaDate): void {
    this.setTimeInMillis(instantOf(date));
  }

  setTimeInMillis(millis: unknown): void {
    this.#pending.clear();
    this.#millis = Math.trunc(numberOf(millis));
  }

  getActualMinimum(field: unknown): number {
    return fieldOf(field).range[0];
  }

  getMinimum(field: unknown): number {
    return fieldOf(field).range[0];
  }

  getMaximum(field: unknown): number {
    return fieldOf(field).range[1];
  }

  getActualMaximum(field: unknown): number {
    const { read, range, unit } = fieldOf(field);
    if (unit !== 'day' && unit !== 'week') return range[1];
    const local = toLocal(this.#resolve(), this.#zone);
    const month = nameOf(field).endsWith('YEAR') ? 12 : local.month;
    const lastDay = daysInMonth(local.year, month);
    const lastWeek = Array.from({ length: 7 }, (_, back) => {
      const noon = fromLocal(
        { year: local.year, month, day: lastDay - back, hour: 12 },
        this.#zone,
      );
      return read(toLocal(noon, this.#zone), this.#rules);
    });
    return Math.max(...lastWeek);
  }

  getWeekYear(): number {
    return weekYear(toLocal(this.#resolve(), this.#zone), this.#rules);
  }

  isLeapYear(year: unknown): boolean {
    return daysInMonth(intOf(year), 2) === 29;
  }

  getFirstDayOfWeek(): number {
    return this.#rules.firstWeekday;
  }

  setFirstDayOfWeek(weekday: unknown): void {
    this.#rules = { ...this.#rules, firstWeekday: intOf(weekday) };
  }

  getMinimalDaysInFirstWeek(): number {
    return this.#rules.minimalDays;
  }

  setMinimalDaysInFirstWeek(days: unknown): void {
    this.#rules = { ...this.#rules, minimalDays: intOf(days) };
  }

  getTimeZone(): TimeZone {
    return new TimeZone(this.#zone);
  }

  setTimeZone({ zone }: TimeZone): void {
    this.#zone = zone;
  }

  setLenient(lenient: boolean): void {
    this.#lenient = lenient;
  }

  compareTo(other: Calendar): number {
    return Math.sign(this.#resolve() - present(other).#resolve());
  }

  before(other: unknown): boolean {
    return other instanceof Calendar && this.compareTo(other) < 0;
  }

  after(other: unknown): boolean {
    return other instanceof Calendar && this.compareTo(other) > 0;
  }

  equals(other: unknown): boolean {
    return other instanceof Calendar && this.compareTo(other) === 0;
  }

  clone(): Calendar {
    return new Calendar(this.#resolve(), this.#zone, this.#rules);
  }
}

/** The milliseconds of a Date, a Calendar or a number. */
export function instantOf(value: unknown): number {
  if (value instanceof JavaDate) return value.millis;
  if (value instanceof Calendar) return value.getTime().millis;
  if (typeof value !== 'string') return Math.trunc(numberOf(value));
  throw new JavaException('IllegalArgumentException', `the text "${value}" is not a date`);
}

const numbered = (names: readonly string[], first = 0) =>
  Object.fromEntries(names.map((name, index) => [name, first + index]));

const MONTHS =
  'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER';
const CONSTANTS = {
  ...numbered(FIELD_NAMES),
  DATE: FIELD_NAMES.indexOf('DAY_OF_MONTH'),
  ...numbered(MONTHS.split(' ')),
  ...numbered(['SUNDAY', 'MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY'], 1),
  ...numbered(['AM', 'PM']),
  ...numbered(['BC', 'AD']),
};

export function calendarClasses(host: ScriptHost): JavaClasses {
  function create(...args: unknown[]): Calendar {
    const zone = args.find((one) => one instanceof TimeZone)?.zone;
    const locale = args.find((one) => one instanceof Locale)?.toString();
    const calendar = new Calendar(nowOf(host), zone, weekRules(locale));
    if (args.length > 2) {
      calendar.clear();
      calendar.set(...args);
    }
    return calendar;
  }
  const statics = { ...CONSTANTS, getInstance: create };
  return {
    'java.util.Calendar': { type: Calendar, statics },
    'java.util.GregorianCalendar': { type: Calendar, statics, create },
  };
}
