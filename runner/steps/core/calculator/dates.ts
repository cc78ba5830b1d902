import { failed } from '../../../errors.js';
import {
  addTime,
  DAY,
  dayOfYear,
  findZone,
  HOUR,
  ISO_WEEKS,
  MINUTE,
  SECOND,
  toLocal,
  truncateTime,
  weekdayOf,
  weekOfYear,
  weekRules,
  weekYear,
  type LocalTime,
  type TimeUnit,
  type WeekRules,
  type Zone,
} from '../../../values/calendar.js';
import { compileConversion, compileFormatter } from '../../../values/conversion.js';
import { compileDateMask } from '../../../values/date-mask.js';
import { isYes } from '../../../values/defaults.js';
import { rememberLast } from '../../../values/remember.js';
import { quote } from '../../../values/text.js';
import type { Value } from '../../../values/types.js';
import {
  calculation,
  operand,
  type Calculation,
  type CalculatorFunction,
  type FunctionTable,
  type Operands,
} from './function.js';

function inZone(
  defaultType: 'Integer' | 'Date',
  compile: (operands: Operands, zone: Zone) => Calculation,
): CalculatorFunction {
  return { defaultType, compile: (operands) => compile(operands, findZone()) };
}

function part(read: (local: LocalTime, weeks: WeekRules) => number): CalculatorFunction {
  return inZone('Integer', (operands, zone) => {
    const weeks = weekRules();
    return calculation(operands, ['Date'], 'Integer', (date) => read(toLocal(date, zone), weeks));
  });
}

/** Alone among the parts, the hour is taken in the field's own zone. */
function compileHourOfDay(operands: Operands, defaultZone: Zone): Calculation {
  const old = operands.step.variables.get(
    'KETTLE_COMPATIBILITY_CALCULATION_TIMEZONE_DECOMPOSITION',
  );
  const zone = isYes(old) ? defaultZone : findZone(operand(operands, 0).dateTimeZone);
  return calculation(operands, ['Date'], 'Integer', (date) => toLocal(date, zone).hour);
}

function adding(unit: TimeUnit): CalculatorFunction {
  return inZone('Date', (operands, zone) =>
    calculation(operands, ['Date', 'Integer'], 'Date', (date, amount) =>
      addTime(date, unit, Number(amount), zone),
    ),
  );
}

/** Differences are between wall clocks, so daylight saving does not show in them. */
function difference(unit: number): CalculatorFunction {
  return inZone('Integer', (operands, zone) =>
    calculation(operands, ['Date', 'Date'], 'Integer', (end, start) => {
      const millis = end + zone.offsetAt(end) - (start + zone.offsetAt(start));
      return Math.trunc(millis / unit) + 0;
    }),
  );
}

/** Steps a day at a time from the earlier date, as far as the later, and counts weekdays. */
function countWorkingDays(from: number, to: number, zone: Zone): number {
  const firstDay = toLocal(from, zone).epochDay;
  const span = toLocal(to, zone).epochDay - firstDay;
  const days = addTime(from, 'day', span, zone) <= to ? span + 1 : span;
  let count = Math.floor(days / 7) * 5;
  for (let extra = 0; extra < days % 7; extra++) {
    if (![1, 7].includes(weekdayOf(firstDay + extra))) count++;
  }
  return count;
}

function compileAddTime(operands: Operands): Calculation {
  const dateOf = compileConversion(operand(operands, 0), 'Date');
  const timeOf = compileFormatter(operand(operands, 1));
  const maskOf = rememberLast((mask: Value) =>
    compileDateMask((mask && compileFormatter(operand(operands, 2))(mask)) || 'HH:mm:ss', {
      timeZone: 'UTC',
    }),
  );
  return {
    type: 'Date',
    evaluate(a, b, c) {
      const date = dateOf(a);
      const time = timeOf(b);
      if (date === null || !time) return date;
      const { mask, parse } = maskOf(c);
      const millis = parse(time);
      if (millis === undefined) throw failed(`${quote(time)} is not a time like ${quote(mask)}`);
      return date + millis;
    },
  };
}

export const DATES: FunctionTable = {
  YEAR_OF_DATE: part(({ year }) => (year > 0 ? year : 1 - year)),
  QUARTER_OF_DATE: part(({ month }) => Math.ceil(month / 3)),
  MONTH_OF_DATE: part(({ month }) => month),
  DAY_OF_YEAR: part(dayOfYear),
  DAY_OF_MONTH: part(({ day }) => day),
  DAY_OF_WEEK: part(({ epochDay }) => weekdayOf(epochDay)),
  WEEK_OF_YEAR: part(weekOfYear),
  WEEK_OF_YEAR_ISO8601: part((local) => weekOfYear(local, ISO_WEEKS)),
  YEAR_OF_DATE_ISO8601: part((local) => weekYear(local, ISO_WEEKS)),
  HOUR_OF_DAY: inZone('Integer', compileHourOfDay),
  MINUTE_OF_HOUR: part(({ minute }) => minute),
  SECOND_OF_MINUTE: part(({ second }) => second),
  ADD_MONTHS: adding('month'),
  ADD_DAYS: adding('day'),
  ADD_HOURS: adding('hour'),
  ADD_MINUTES: adding('minute'),
  ADD_SECONDS: adding('second'),
  ADD_TIME_TO_DATE: { defaultType: 'Date', compile: compileAddTime },
  REMOVE_TIME_FROM_DATE: inZone('Date', (operands, zone) =>
    calculation(operands, ['Date'], 'Date', (date) => truncateTime(date, 'day', zone)),
  ),
  DATE_DIFF: difference(DAY),
  DATE_DIFF_HR: difference(HOUR),
  DATE_DIFF_MN: difference(MINUTE),
  DATE_DIFF_SEC: difference(SECOND),
  DATE_DIFF_MSEC: difference(1),
  DATE_WORKING_DIFF: inZone('Integer', (operands, zone) =>
    calculation(operands, ['Date', 'Date'], 'Integer', (end, start) =>
      start <= end ? countWorkingDays(start, end, zone) : 0 - countWorkingDays(end, start, zone),
    ),
  ),
};
