import { failed } from '../errors.js';
import {
  DAY,
  epochDayOf,
  HOUR,
  millisOfTimestamp,
  MINUTE,
  nanosOfSecond,
  SECOND,
  timestampOfMillis,
  toLocal,
  type Zone,
} from '../values/calendar.js';
import type { Field, Value } from '../values/types.js';
import { formatOffset, instantOfWallTime } from '../values/zones.js';

const TWO_DIGITS = Array.from({ length: 100 }, (_, number) => String(number).padStart(2, '0'));

const DATE_AND_TIME =
  /^(?:(\d{4,})-(\d\d)-(\d\d) ?)?(?:(\d{2,3}):(\d\d):(\d\d)(?:\.(\d+))?)?(?:([+-])([\d:]+))?( BC)?$/;

/** Writes a Date or Timestamp as SQL's wall-clock text, to the microsecond. */
export function compileTemporalWriter(
  field: Field,
  zone: Zone,
  withOffset: boolean,
): (value: Value) => string {
  // A precision of 1 is Kettle's mark for a date with no time.
  const isDay = field.type === 'Date' && field.precision === 1;
  return (value) => {
    const isTimestamp = typeof value === 'bigint';
    const local = toLocal(isTimestamp ? millisOfTimestamp(value) : (value as number), zone);
    const year = String(local.year > 0 ? local.year : 1 - local.year).padStart(4, '0');
    const day = `${year}-${TWO_DIGITS[local.month]}-${TWO_DIGITS[local.day]}`;
    const era = local.year > 0 ? '' : ' BC';
    if (isDay) return day + era;
    const time = `${TWO_DIGITS[local.hour]}:${TWO_DIGITS[local.minute]}:${TWO_DIGITS[local.second]}`;
    const micros = isTimestamp ? Math.floor(nanosOfSecond(value) / 1000) : local.millisecond * 1000;
    return `${day} ${time}${fractionOf(micros)}${withOffset ? offsetOf(local.offset) : ''}${era}`;
  };
}

function fractionOf(micros: number): string {
  return micros === 0 ? '' : `.${String(micros).padStart(6, '0').replace(/0+$/, '')}`;
}

function offsetOf(offset: number): string {
  if (offset === 0) return '+00';
  const seconds = Math.abs(offset / SECOND) % 60;
  const text = formatOffset(offset);
  return seconds === 0 ? text.replace(/:00$/, '') : `${text}:${TWO_DIGITS[seconds]}`;
}

/** Reads SQL's text for a date, a time or both. Text with no offset is wall-clock time. */
export function compileTemporalReader({ type }: Field, zone: Zone): (text: string) => Value {
  return (text) => {
    if (text.length === 19 && text.charCodeAt(10) === 32 && text.charCodeAt(16) === 58) {
      const instant = instantOfWallTime(readWholeSeconds(text), zone);
      return type === 'Timestamp' ? timestampOfMillis(instant) : instant;
    }
    const [instant, nanos] = readAnyForm(text, zone);
    return type === 'Timestamp'
      ? timestampOfMillis(instant) + BigInt(nanos)
      : instant + Math.floor(nanos / 1e6);
  };
}

function pairAt(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

/** `yyyy-MM-dd HH:mm:ss`, by far the commonest form. */
function readWholeSeconds(text: string): number {
  const day = epochDayOf(pairAt(text, 0) * 100 + pairAt(text, 2), pairAt(text, 5), pairAt(text, 8));
  return (
    day * DAY + pairAt(text, 11) * HOUR + pairAt(text, 14) * MINUTE + pairAt(text, 17) * SECOND
  );
}

function millisOf(hours = '0', minutes = '0', seconds = '0'): number {
  return Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND;
}

function readAnyForm(text: string, zone: Zone): [wholeSeconds: number, nanos: number] {
  const parts = DATE_AND_TIME.exec(text);
  if (!parts) throw failed(`"${text}" cannot be a Date`);
  const [, year = '1970', month = '1', day = '1', hours, minutes, seconds, fraction = ''] = parts;
  const [sign, offset, era] = parts.slice(8);
  const epochDay = epochDayOf(era ? 1 - Number(year) : Number(year), Number(month), Number(day));
  const wall = epochDay * DAY + millisOf(hours, minutes, seconds);
  const instant = sign
    ? wall - (sign === '-' ? -1 : 1) * millisOf(...offset.split(':'))
    : instantOfWallTime(wall, zone);
  return [instant, Number(fraction.padEnd(9, '0'))];
}
