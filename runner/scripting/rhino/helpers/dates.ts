import { failed } from '../../../errors.js';
import {
  addTime,
  DAY,
  dayOfYear,
  findZone,
  fromLocal,
  HOUR,
  MINUTE,
  SECOND,
  toLocal,
  truncateTime,
  weekdayOf,
  weekOfYear,
  weekRules,
  type LocalTime,
  type TimeUnit,
  type Zone,
} from '../../../values/calendar.js';
import type { DateMask } from '../../../values/date-mask.js';
import { quote } from '../../../values/text.js';
import { dateMask } from '../../compiled.js';
import { defaultDatePattern, parseDate } from '../../java/date-formats.js';
import { JavaDate } from '../../java/dates.js';
import { Wrapper, type Bridge } from '../bridge.js';
import { guarded, text, type Helpers } from './helper.js';

const UNITS = new Map<string, TimeUnit>(
  Object.entries({
    y: 'year',
    m: 'month',
    d: 'day',
    w: 'week',
    hh: 'hour',
    mi: 'minute',
    ss: 'second',
  } as const),
);
const SPANS = new Map(Object.entries({ w: 7 * DAY, hh: HOUR, mi: MINUTE, ss: SECOND }));
const TRUNCATIONS = ['second', 'minute', 'hour', 'day', 'month', 'year'] as const;

const DAY_NUMBERS = new Map<string, (local: LocalTime) => number>([
  ['m', ({ day }) => day],
  ['w', ({ epochDay }) => weekdayOf(epochDay)],
  ['wm', ({ day }) => Math.ceil(day / 7)],
]);

export function truncateDate(millis: number, level: number): number {
  if (!(level in TRUNCATIONS))
    throw failed(`a date is truncated at a level from 0 to 5, not ${level}`);
  return truncateTime(millis, TRUNCATIONS[level], findZone());
}

const isWorkday = (epochDay: number) => weekdayOf(epochDay) % 7 > 1;

function addWorkdays(millis: number, count: number, zone: Zone): number {
  const start = toLocal(millis, zone).epochDay;
  let days = 0;
  for (let left = count; left > 0;) if (isWorkday(start + ++days)) left--;
  return addTime(millis, 'day', days, zone);
}

function difference(from: number, to: number, unit: string, zone: Zone): number {
  const [start, end] = [toLocal(from, zone), toLocal(to, zone)];
  if (unit === 'y') return end.year - start.year;
  if (unit === 'm') return (end.year - start.year) * 12 + end.month - start.month;
  const elapsed = to + end.offset - from - start.offset;
  if (unit !== 'wd') return Math.trunc(elapsed / (SPANS.get(unit) ?? DAY)) + 0;
  let workdays = 0;
  for (let back = 0; back * DAY < Math.abs(elapsed); back++) {
    if (isWorkday(end.epochDay - back * Math.sign(elapsed))) workdays++;
  }
  return workdays;
}

function fiscalDate(millis: number, firstDay: string, zone: Zone): number {
  const { year } = toLocal(millis, zone);
  const start = parseDate(dateMask('dd.MM.yyyy'), firstDay + year).millis;
  return fromLocal({ year: year + 1, month: 1, day: 1 + Math.trunc((millis - start) / DAY) }, zone);
}

function maskOf(mask: unknown = defaultDatePattern(), locale?: unknown, zone?: unknown): DateMask {
  if (locale === undefined) return dateMask(text(mask));
  if (text(locale).length !== 2)
    throw failed(`the locale ${quote(text(locale))} is not two letters`);
  const timeZone = zone === undefined ? undefined : text(zone);
  return dateMask(text(mask), { locale: text(locale).toLowerCase(), timeZone });
}

export function dateHelpers(bridge: Bridge): Helpers {
  const zone = findZone();
  const dateOf = (millis: number) => bridge.wrap(new JavaDate(millis));
  const millisOf = (value: unknown) => {
    const date = Wrapper.targetOf(value) ?? bridge.toJava(value);
    if (date instanceof JavaDate) return date.millis || 0;
    throw failed(`${quote(text(value))} is not a date`);
  };
  const part = (read: (local: LocalTime, option: unknown) => unknown, ifNull: unknown = NaN) =>
    guarded(1, (date, option) => read(toLocal(millisOf(date), zone), option), ifNull);

  // Most scripts use one mask, on every row.
  let last: DateMask | undefined;
  const cachedMask = (mask: unknown, locale: unknown, timeZone: unknown) => {
    if (locale !== undefined) return maskOf(mask, locale, timeZone);
    return last !== undefined && last.mask === mask ? last : (last = maskOf(mask));
  };

  return {
    year: part(({ year }) => year),
    month: part(({ month }) => month - 1),
    quarter: part(({ month }) => Math.ceil(month / 3)),
    week: part((local) => weekOfYear(local, weekRules())),
    getDayNumber: part((local, kind) =>
      (DAY_NUMBERS.get(text(kind).toLowerCase()) ?? dayOfYear)(local),
    ),
    isWorkingDay: part(({ epochDay }) => isWorkday(epochDay), null),
    isDate: guarded(1, (value) => bridge.toJava(value) instanceof JavaDate),
    getNextWorkingDay: guarded(1, (date) => dateOf(addWorkdays(millisOf(date), 1, zone))),
    getFiscalDate: guarded(2, (date, first) =>
      dateOf(fiscalDate(millisOf(date), text(first), zone)),
    ),
    truncDate: guarded(1, (date, level) => dateOf(truncateDate(millisOf(date), Number(level)))),
    dateAdd: guarded(3, (date, code, count) => {
      const [millis, name, amount] = [
        millisOf(date),
        text(code).toLowerCase(),
        Math.trunc(Number(count)) || 0,
      ];
      if (name === 'wd') return dateOf(addWorkdays(millis, amount, zone));
      const unit = UNITS.get(name);
      return dateOf(unit ? addTime(millis, unit, amount, zone) : millis);
    }),
    dateDiff: guarded(
      3,
      (from, to, unit) => difference(millisOf(from), millisOf(to), text(unit).toLowerCase(), zone),
      NaN,
    ),
    date2str: guarded(4, (date, mask, locale, timeZone) =>
      cachedMask(mask, locale, timeZone).format(millisOf(date)),
    ),
    str2date: guarded(4, (value, mask, locale, timeZone) =>
      bridge.wrap(parseDate(cachedMask(mask, locale, timeZone), text(value))),
    ),
  };
}
