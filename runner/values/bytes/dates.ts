import { dateOfEpochDay, DAY, daysInMonth, epochDayOf, HOUR, MINUTE, SECOND } from '../calendar.js';
import type { DateMask } from '../date-mask.js';
import { instantOfWallTime } from '../zones.js';
import { writeDigits, writeTwoDigits, ZERO } from './digits.js';
import type { ByteReader, ByteWriter } from './numbers.js';

/** Where each part lies in a mask of fixed width; -1 for a part that it lacks. */
interface Layout {
  /** The mask's literal bytes, with 0 wherever a digit goes. */
  readonly template: Uint8Array;
  readonly starts: readonly number[];
}

const RUNS = ['yyyy', 'MM', 'dd', 'HH', 'mm', 'ss', 'SSS'];
const MAX_WIDTH = 64;
const FIRST_GREGORIAN_YEAR = 1583;

function findLayout({ tokens }: DateMask): Layout | undefined {
  const starts = RUNS.map(() => -1);
  let template = '';
  for (const token of tokens) {
    if (typeof token === 'string') {
      if (!/^[ -/:-~]*$/.test(token)) return undefined;
      template += token;
      continue;
    }
    const part = RUNS.indexOf(token.letter.repeat(token.count));
    if (part < 0 || starts[part] >= 0) return undefined;
    starts[part] = template.length;
    template += '\0'.repeat(token.count);
  }
  return template.length > MAX_WIDTH ? undefined : { template: Buffer.from(template), starts };
}

function fits(template: Uint8Array, bytes: Buffer, start: number): boolean {
  for (let index = 0; index < template.length; index++) {
    const byte = bytes[start + index];
    const wanted = template[index];
    if (wanted === 0 ? byte < ZERO || byte > ZERO + 9 : byte !== wanted) return false;
  }
  return true;
}

function pair(bytes: Buffer, index: number): number {
  return (bytes[index] - ZERO) * 10 + bytes[index + 1] - ZERO;
}

export function compileDateReader(mask: DateMask): ByteReader | undefined {
  const layout = findLayout(mask);
  if (!layout) return undefined;
  const { zone } = mask;
  const { template } = layout;
  const [yearAt, monthAt, dayAt, hourAt, minuteAt, secondAt, milliAt] = layout.starts;
  if (yearAt < 0 || monthAt < 0 || dayAt < 0) return undefined;
  return (bytes, start, end) => {
    if (end - start !== template.length || !fits(template, bytes, start)) return NaN;
    const year = pair(bytes, start + yearAt) * 100 + pair(bytes, start + yearAt + 2);
    const month = pair(bytes, start + monthAt);
    const day = pair(bytes, start + dayAt);
    if (year < FIRST_GREGORIAN_YEAR || month < 1 || month > 12) return NaN;
    if (day < 1 || (day > 28 && day > daysInMonth(year, month))) return NaN;
    const hour = hourAt < 0 ? 0 : pair(bytes, start + hourAt);
    const minute = minuteAt < 0 ? 0 : pair(bytes, start + minuteAt);
    const second = secondAt < 0 ? 0 : pair(bytes, start + secondAt);
    if (hour > 23 || minute > 59 || second > 59) return NaN;
    let wall = epochDayOf(year, month, day) * DAY + hour * HOUR + minute * MINUTE + second * SECOND;
    if (milliAt >= 0) wall += pair(bytes, start + milliAt) * 10 + bytes[start + milliAt + 2] - ZERO;
    const instant = instantOfWallTime(wall, zone);
    return instant + zone.offsetAt(instant) === wall ? instant : NaN;
  };
}

export function compileDateWriter(mask: DateMask): ByteWriter | undefined {
  const layout = findLayout(mask);
  if (!layout) return undefined;
  const { zone } = mask;
  const { length } = layout.template;
  const padded = Buffer.concat([layout.template], MAX_WIDTH);
  const words = new Int32Array(Math.ceil(length / 4)).map((_, i) => padded.readInt32LE(4 * i));
  const [yearAt, monthAt, dayAt, hourAt, minuteAt, secondAt, milliAt] = layout.starts;
  return (instant, target, offset) => {
    const wall = instant + zone.offsetAt(instant);
    const epochDay = Math.floor(wall / DAY);
    const { year, month, day } = dateOfEpochDay(epochDay);
    if (!(year >= 1 && year <= 9999)) return -1;
    const time = (wall - epochDay * DAY) | 0;
    for (let i = 0; i < words.length; i++) target.setInt32(offset + 4 * i, words[i], true);
    if (yearAt >= 0) writeDigits(year, 4, target, offset + yearAt);
    if (monthAt >= 0) writeTwoDigits(month, target, offset + monthAt);
    if (dayAt >= 0) writeTwoDigits(day, target, offset + dayAt);
    if (hourAt >= 0) writeTwoDigits((time / HOUR) | 0, target, offset + hourAt);
    if (minuteAt >= 0) writeTwoDigits(((time / MINUTE) | 0) % 60, target, offset + minuteAt);
    if (secondAt >= 0) writeTwoDigits(((time / SECOND) | 0) % 60, target, offset + secondAt);
    if (milliAt >= 0) {
      target.setUint8(offset + milliAt, ZERO + (((time % SECOND) / 100) | 0));
      writeTwoDigits(time % 100, target, offset + milliAt + 1);
    }
    return offset + length;
  };
}
