import { dateOfEpochDay, DAY, epochDayOf, HOUR, MINUTE, SECOND } from '../calendar.js';
import type { DateMask } from '../date-mask.js';
import { instantOfWallTime } from '../zones.js';
import { writeDigits, writeTwoDigits, ZERO } from './digits.js';
import type { ByteReader, ByteWriter } from './numbers.js';
import { bytesAboveNine, viewOf } from './words.js';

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

/** Tests four bytes at a time whether text has the template's literals, and digits between them. */
function compileFitting(template: Uint8Array): (text: DataView, start: number) => boolean {
  const offsets = new Int32Array(Math.ceil(template.length / 4)).map((_, i) =>
    Math.min(4 * i, template.length - 4),
  );
  const wordsOf = (bytes: Uint8Array) => offsets.map((at) => Buffer.from(bytes).readInt32LE(at));
  const zeros = wordsOf(template.map((byte) => byte || ZERO));
  const literals = wordsOf(template.map((byte) => byte && 0xff));
  return (text, start) => {
    let faults = 0;
    for (let i = 0; i < offsets.length; i++) {
      const difference = text.getInt32(start + offsets[i], true) ^ zeros[i];
      faults |= (difference & literals[i]) | bytesAboveNine(difference);
    }
    return faults === 0;
  };
}

function pair(text: DataView, at: number): number {
  const word = text.getUint16(at, true);
  return (word & 15) * 10 + ((word >> 8) & 15);
}

/** By months since the first Gregorian year, the day on which each starts; 0 until it is needed. */
const monthStarts = new Int32Array((10_001 - FIRST_GREGORIAN_YEAR) * 12);

function startOfMonth(months: number): number {
  return (monthStarts[months] ||= epochDayOf(FIRST_GREGORIAN_YEAR, months + 1, 1));
}

export function compileDateReader(mask: DateMask): ByteReader | undefined {
  const layout = findLayout(mask);
  if (!layout) return undefined;
  const { zone } = mask;
  const { length } = layout.template;
  const [yearAt, monthAt, dayAt, hourAt, minuteAt, secondAt, milliAt] = layout.starts;
  if (yearAt < 0 || monthAt < 0 || dayAt < 0) return undefined;
  const fits = compileFitting(layout.template);
  const read = (text: DataView, start: number, end: number): number => {
    if (start < 0 || end - start !== length || !fits(text, start)) return NaN;
    const year = pair(text, start + yearAt) * 100 + pair(text, start + yearAt + 2);
    const month = pair(text, start + monthAt);
    const day = pair(text, start + dayAt);
    if (year < FIRST_GREGORIAN_YEAR || month < 1 || month > 12 || day < 1) return NaN;
    const months = (year - FIRST_GREGORIAN_YEAR) * 12 + month - 1;
    const epochDay = startOfMonth(months) + day - 1;
    if (epochDay >= startOfMonth(months + 1)) return NaN;
    const hour = hourAt < 0 ? 0 : pair(text, start + hourAt);
    const minute = minuteAt < 0 ? 0 : pair(text, start + minuteAt);
    const second = secondAt < 0 ? 0 : pair(text, start + secondAt);
    if (hour > 23 || minute > 59 || second > 59) return NaN;
    let wall = epochDay * DAY + (hour * HOUR + minute * MINUTE + second * SECOND);
    if (milliAt >= 0) {
      wall += pair(text, start + milliAt) * 10 + (text.getUint8(start + milliAt + 2) - ZERO);
    }
    const instant = instantOfWallTime(wall, zone);
    return instant + zone.offsetAt(instant) === wall ? instant : NaN;
  };
  let last = { bytes: layout.template, view: viewOf(layout.template) };
  return {
    one(bytes, start, end) {
      if (last.bytes !== bytes) last = { bytes, view: viewOf(bytes) };
      return read(last.view, start, end);
    },
    all(bytes, starts, ends, into) {
      const text = viewOf(bytes);
      for (let row = 0; row < into.length; row++) into[row] = read(text, starts[row], ends[row]);
    },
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
