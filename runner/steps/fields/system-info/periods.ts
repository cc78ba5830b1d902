import {
  fromLocal,
  startOfWeek,
  toLocal,
  weekRules,
  type LocalDate,
  type Zone,
} from '../../../values/calendar.js';

/** The first day of the period that lies `ahead` periods after that of `today`. Parts may roll over. */
type Period = (today: ReturnType<typeof toLocal>, ahead: number) => LocalDate;

export type Bound = (now: number, zone: Zone) => number;

const SUNDAY = 1;

const days: Period = ({ year, month, day }, ahead) => ({ year, month, day: day + ahead });

function months(count: number): Period {
  return ({ year, month }, ahead) => ({
    year,
    month: month - ((month - 1) % count) + ahead * count,
    day: 1,
  });
}

function weeks(firstWeekday?: number, shift = 0): Period {
  return (today, ahead) => {
    const start = startOfWeek(today.epochDay, firstWeekday ?? weekRules().firstWeekday);
    return days(today, start - today.epochDay + ahead * 7 + shift);
  };
}

function start(period: Period, ahead: number): Bound {
  return (now, zone) => fromLocal(period(toLocal(now, zone), ahead), zone);
}

function end(period: Period, ahead: number): Bound {
  return (now, zone) => start(period, ahead + 1)(now, zone) - 1;
}

function bounds(name: string, period: Period, ahead: number, suffix = ''): [string, Bound][] {
  return [
    [`${name} start${suffix}`, start(period, ahead)],
    [`${name} end${suffix}`, end(period, ahead)],
  ];
}

/** By Kettle's codes, such as "last month start". */
export const PERIOD_BOUNDS = [-1, 0, 1].flatMap((ahead): [string, Bound][] => {
  const day = ['yesterday', 'today', 'tomorrow'][ahead + 1];
  const short = ['last', 'this', 'next'][ahead + 1];
  const long = ['prev', 'this', 'next'][ahead + 1];
  return [
    ...bounds(day, days, ahead),
    ...bounds(`${short} week`, weeks(), ahead),
    ...bounds(`${short} week`, weeks(SUNDAY), ahead, ' us'),
    [`${short} week open end`, end(weeks(SUNDAY, -1), ahead)],
    ...bounds(`${short} month`, months(1), ahead),
    ...bounds(`${long} quarter`, months(3), ahead),
    ...bounds(`${long} year`, months(12), ahead),
  ];
});
