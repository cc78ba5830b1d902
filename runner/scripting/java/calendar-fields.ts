import {
  dateOfEpochDay,
  dayOfYear,
  epochDayOf,
  startOfFirstWeek,
  startOfWeek,
  weekdayOf,
  weekOfMonth,
  weekOfYear,
  type LocalDate,
  type LocalTime,
  type TimeUnit,
  type WeekRules,
} from '../../values/calendar.js';

/** Java's Calendar fields, in the order of their numbers. */
export const FIELD_NAMES = [
  ...(['ERA', 'YEAR', 'MONTH', 'WEEK_OF_YEAR', 'WEEK_OF_MONTH', 'DAY_OF_MONTH'] as const),
  ...(['DAY_OF_YEAR', 'DAY_OF_WEEK', 'DAY_OF_WEEK_IN_MONTH', 'AM_PM', 'HOUR'] as const),
  ...(['HOUR_OF_DAY', 'MINUTE', 'SECOND', 'MILLISECOND', 'ZONE_OFFSET', 'DST_OFFSET'] as const),
];
export type FieldName = (typeof FIELD_NAMES)[number];

/** Fields that were set and not yet resolved, in the order in which they were last set. */
export type PendingFields = Map<FieldName, number>;

interface CalendarField {
  read: (local: LocalTime, rules: WeekRules) => number;
  /** The least and the greatest value in any month or year. */
  range: readonly [number, number];
  unit?: TimeUnit;
}

export const FIELDS: Readonly<Partial<Record<FieldName, CalendarField>>> = {
  ERA: { read: ({ year }) => (year > 0 ? 1 : 0), range: [0, 1] },
  YEAR: { read: ({ year }) => year, range: [1, 292278994], unit: 'year' },
  MONTH: { read: ({ month }) => month - 1, range: [0, 11], unit: 'month' },
  WEEK_OF_YEAR: { read: weekOfYear, range: [1, 53], unit: 'week' },
  WEEK_OF_MONTH: { read: weekOfMonth, range: [0, 6], unit: 'week' },
  DAY_OF_MONTH: { read: ({ day }) => day, range: [1, 31], unit: 'day' },
  DAY_OF_YEAR: { read: dayOfYear, range: [1, 366], unit: 'day' },
  DAY_OF_WEEK: { read: ({ epochDay }) => weekdayOf(epochDay), range: [1, 7], unit: 'day' },
  DAY_OF_WEEK_IN_MONTH: { read: ({ day }) => Math.ceil(day / 7), range: [1, 6], unit: 'week' },
  AM_PM: { read: ({ hour }) => Math.floor(hour / 12), range: [0, 1] },
  HOUR: { read: ({ hour }) => hour % 12, range: [0, 11], unit: 'hour' },
  HOUR_OF_DAY: { read: ({ hour }) => hour, range: [0, 23], unit: 'hour' },
  MINUTE: { read: ({ minute }) => minute, range: [0, 59], unit: 'minute' },
  SECOND: { read: ({ second }) => second, range: [0, 59], unit: 'second' },
  MILLISECOND: { read: ({ millisecond }) => millisecond, range: [0, 999], unit: 'millisecond' },
};

const WEEK_FIELDS: FieldName[] = ['WEEK_OF_YEAR', 'WEEK_OF_MONTH', 'DAY_OF_WEEK_IN_MONTH'];
const DAY_FIELDS: FieldName[] = ['DAY_OF_MONTH', 'DAY_OF_YEAR', 'DAY_OF_WEEK', ...WEEK_FIELDS];

/** The local time that `base` becomes. Where fields disagree, the one set last wins. */
export function applyFields(
  base: LocalTime,
  pending: PendingFields,
  rules: WeekRules,
): LocalDate & Partial<LocalTime> {
  const value = (name: FieldName) => pending.get(name) ?? FIELDS[name]!.read(base, rules);
  const latest = (names: FieldName[]) => [...pending.keys()].findLast((one) => names.includes(one));
  const usesHalves = (latest(['HOUR', 'AM_PM', 'HOUR_OF_DAY']) ?? 'HOUR_OF_DAY') !== 'HOUR_OF_DAY';
  const hourOfDay = value('HOUR_OF_DAY');
  const half = pending.get('AM_PM') ?? Math.floor(hourOfDay / 12);
  const dayField = latest(DAY_FIELDS) ?? 'DAY_OF_MONTH';
  const decisive = dayField === 'DAY_OF_WEEK' ? (latest(WEEK_FIELDS) ?? 'WEEK_OF_MONTH') : dayField;
  return {
    ...dateOfEpochDay(resolveDay(decisive, value, rules)),
    hour: usesHalves ? half * 12 + (pending.get('HOUR') ?? hourOfDay % 12) : hourOfDay,
    minute: value('MINUTE'),
    second: value('SECOND'),
    millisecond: value('MILLISECOND'),
  };
}

function resolveDay(by: FieldName, value: (name: FieldName) => number, rules: WeekRules): number {
  const [year, month, count] = [value('YEAR'), value('MONTH') + 1, value(by)];
  if (by === 'DAY_OF_MONTH') return epochDayOf(year, month, count);
  if (by === 'DAY_OF_YEAR') return epochDayOf(year, 1, count);
  const weekday = value('DAY_OF_WEEK');
  if (by !== 'DAY_OF_WEEK_IN_MONTH') {
    const firstWeek = startOfFirstWeek(year, by === 'WEEK_OF_YEAR' ? 1 : month, rules);
    return startOfWeek(firstWeek + 6, weekday) + (count - 1) * 7;
  }
  return count < 0
    ? startOfWeek(epochDayOf(year, month + 1, 0), weekday) + (count + 1) * 7
    : startOfWeek(epochDayOf(year, month, 7), weekday) + (count - 1) * 7;
}
