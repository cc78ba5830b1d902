import {
  findZone,
  fromLocal,
  millisOfTimestamp,
  MINUTE,
  nanosOfSecond,
  SECOND,
  timestampOfMillis,
  toLocal,
  weekdayOf,
  type LocalTime,
} from '../../values/calendar.js';
import { compileTimestampMask } from '../../values/date-mask.js';
import { dateMask } from '../compiled.js';
import { nowOf, type ScriptHost } from '../host.js';
import { constructible, type JavaClasses } from './class.js';
import { JavaException } from './exceptions.js';
import { hashOf, intOf, numberOf, present, stringOf } from './values.js';

export class JavaDate {
  millis: number;

  constructor(millis: unknown) {
    this.millis = Math.trunc(numberOf(millis));
  }

  #local(): LocalTime {
    return toLocal(this.millis, findZone());
  }

  #change(parts: Partial<LocalTime>): void {
    this.millis = fromLocal({ ...this.#local(), ...parts }, findZone());
  }

  getTime(): bigint {
    return BigInt(this.millis);
  }

  getYear(): number {
    return this.#local().year - 1900;
  }

  getMonth(): number {
    return this.#local().month - 1;
  }

  getDate(): number {
    return this.#local().day;
  }

  getDay(): number {
    return weekdayOf(this.#local().epochDay) - 1;
  }

  getHours(): number {
    return this.#local().hour;
  }

  getMinutes(): number {
    return this.#local().minute;
  }

  getSeconds(): number {
    return this.#local().second;
  }

  getTimezoneOffset(): number {
    return intOf(-this.#local().offset / MINUTE);
  }

  setTime(millis: unknown): void {
    this.millis = Math.trunc(numberOf(millis));
  }

  setYear(year: unknown): void {
    this.#change({ year: intOf(year) + 1900 });
  }

  setMonth(month: unknown): void {
    this.#change({ month: intOf(month) + 1 });
  }

  setDate(day: unknown): void {
    this.#change({ day: intOf(day) });
  }

  setHours(hour: unknown): void {
    this.#change({ hour: intOf(hour) });
  }

  setMinutes(minute: unknown): void {
    this.#change({ minute: intOf(minute) });
  }

  setSeconds(second: unknown): void {
    this.#change({ second: intOf(second) });
  }

  compareTo(other: JavaDate): number {
    return Math.sign(this.millis - present(other).millis);
  }

  before(other: JavaDate): boolean {
    return this.compareTo(other) < 0;
  }

  after(other: JavaDate): boolean {
    return this.compareTo(other) > 0;
  }

  equals(other: unknown): boolean {
    return other instanceof JavaDate && this.compareTo(other) === 0;
  }

  hashCode(): number {
    return hashOf(this.getTime());
  }

  clone(): JavaDate {
    return Object.assign(Reflect.construct(this.constructor, [0]) as JavaDate, this);
  }

  toString(): string {
    return dateMask('EEE MMM dd HH:mm:ss zzz yyyy', { locale: 'en_US' }).format(this.millis);
  }
}

class SqlDate extends JavaDate {
  override toString(): string {
    return dateMask('yyyy-MM-dd').format(this.millis);
  }
}

export class Timestamp extends JavaDate {
  /** Nanoseconds past `millis`. */
  rest = 0;

  static ofNanos(nanos: bigint): Timestamp {
    const timestamp = new Timestamp(millisOfTimestamp(nanos));
    timestamp.rest = nanosOfSecond(nanos) % 1e6;
    return timestamp;
  }

  static nanosOf(date: JavaDate): bigint {
    return timestampOfMillis(date.millis) + BigInt(date instanceof Timestamp ? date.rest : 0);
  }

  getNanos(): number {
    return nanosOfSecond(Timestamp.nanosOf(this));
  }

  setNanos(nanos: unknown): void {
    this.millis = Math.floor(this.millis / SECOND) * SECOND + Math.floor(intOf(nanos) / 1e6);
    this.rest = intOf(nanos) % 1e6;
  }

  override compareTo(other: JavaDate): number {
    return Math.sign(Number(Timestamp.nanosOf(this) - Timestamp.nanosOf(present(other))));
  }

  override toString(): string {
    const fraction = String(this.getNanos())
      .padStart(9, '0')
      .replace(/(?<=.)0+$/, '');
    return `${dateMask('yyyy-MM-dd HH:mm:ss').format(this.millis)}.${fraction}`;
  }
}

function parseSql(given: unknown, form: RegExp): bigint {
  const text = stringOf(given);
  const [, day, time = ' 0:0:0', fraction = '.0'] = form.exec(text) ?? [];
  const mask = compileTimestampMask('yyyy-MM-dd HH:mm:ss.SSSSSSSSS', { lenient: true });
  const nanos = day ? mask.parse(day + time + fraction.padEnd(10, '0')) : undefined;
  if (nanos === undefined) throw new JavaException('IllegalArgumentException', text);
  return nanos;
}

const TEXT_FORMS = ['EEE MMM dd HH:mm:ss zzz yyyy', 'MM/dd/yyyy HH:mm:ss', 'MM/dd/yyyy'];

function millisOfText(text: string): number {
  const forms = /^\d{4}\//.test(text) ? ['yyyy/MM/dd HH:mm:ss', 'yyyy/MM/dd'] : TEXT_FORMS;
  const readings = forms.map((form) => dateMask(form, { locale: 'en_US' }).parse(text));
  const millis = readings.find((reading) => reading !== undefined);
  if (millis === undefined) throw new JavaException('IllegalArgumentException', text);
  return millis;
}

export function dateClasses(host: ScriptHost): JavaClasses {
  function create(...args: unknown[]): JavaDate {
    if (args.length === 0) return new JavaDate(nowOf(host));
    if (typeof args[0] === 'string') return new JavaDate(millisOfText(args[0]));
    if (args.length === 1)
      return args[0] instanceof JavaDate ? args[0].clone() : new JavaDate(args[0]);
    const [year, month, day, hour, minute, second] = args.map(intOf);
    const parts = { year: year + 1900, month: month + 1, day, hour, minute, second };
    return new JavaDate(fromLocal(parts, findZone()));
  }
  return {
    'java.util.Date': { type: JavaDate, create },
    'java.sql.Date': constructible(SqlDate, {
      valueOf: (text: unknown) =>
        new SqlDate(millisOfTimestamp(parseSql(text, /^(\d{4}-\d+-\d+)$/))),
    }),
    'java.sql.Timestamp': constructible(Timestamp, {
      valueOf: (text: unknown) =>
        Timestamp.ofNanos(parseSql(text, /^(\d{4}-\d+-\d+)( \d+:\d+:\d+)(\.\d{1,9})?$/)),
    }),
  };
}
