import {
  addTime,
  DAY,
  epochDayOf,
  HOUR,
  MINUTE,
  SECOND,
  startOfFirstWeek,
  startOfWeek,
  toLocal,
  UTC,
} from '../calendar.js';
import { instantOfWallTime } from '../zones.js';
import { isFraction, LETTER_VALUES, type DateSettings, type DateToken } from './pattern.js';

/** What was read from a text. */
export interface DateParts {
  /** By the position of each token in the mask. */
  readonly values: number[];
  offset: number | undefined;
  nanos: number;
  shortYear: boolean;
}

/** The position of each letter's last run in the mask. Where parts disagree, the later wins. */
type Slots = Partial<Record<string, number>>;
type Part = (values: readonly number[]) => number;

const MAX_INSTANT = 8.64e15;

function findSlots(tokens: readonly DateToken[], settings: DateSettings): Slots {
  const slots: Slots = {};
  tokens.forEach((token, slot) => {
    if (typeof token === 'string' || isFraction(token, settings)) return;
    if (LETTER_VALUES[token.letter]) slots[token.letter] = slot;
  });
  return slots;
}

function lastOf(slots: Slots, letters: string): string | undefined {
  const present = [...letters].filter((letter) => slots[letter] !== undefined);
  return present.sort((a, b) => slots[a]! - slots[b]!).at(-1);
}

function part(slots: Slots, letter: string, absent: number): Part {
  const slot = slots[letter];
  return slot === undefined ? () => absent : (values) => values[slot];
}

function compileHour(slots: Slots): Part {
  const fullDay = slots.a === undefined && lastOf(slots, 'Hk');
  const letter = fullDay || lastOf(slots, lastOf(slots, 'hK') ? 'HkhKa' : 'Hk') || 'a';
  const clock = letter === 'a' ? (lastOf(slots, 'hK') ?? 'K') : letter;
  const hour = part(slots, clock, 0);
  const half = part(slots, 'a', 0);
  if (clock === 'H') return hour;
  if (clock === 'k') return (values) => (hour(values) === 24 ? 0 : hour(values));
  return (values) => half(values) * 12 + (clock === 'h' && hour(values) === 12 ? 0 : hour(values));
}

/** The letter that says which day is meant. A weekday lends its position to a week number. */
function chooseDayLetter(slots: Slots): string {
  if (lastOf(slots, 'yY') === 'Y') return 'w';
  const hasWeekday = lastOf(slots, 'Eu') !== undefined;
  const week = lastOf(slots, 'wWF');
  if (!hasWeekday || !week) return lastOf(slots, 'dD') ?? week ?? (hasWeekday ? 'F' : 'd');
  const last = lastOf(slots, 'dDwWFEu')!;
  return 'dD'.includes(last) ? last : week;
}

function compileDay(slots: Slots, { weeks }: DateSettings) {
  const letter = chooseDayLetter(slots);
  const month = part(slots, 'M', 1);
  const number = part(slots, letter, 1);
  const fromMonday = lastOf(slots, 'Eu') === 'u';
  const given = part(slots, fromMonday ? 'u' : 'E', weeks.firstWeekday);
  return (values: readonly number[], year: number): number => {
    if (letter === 'd') return epochDayOf(year, month(values), number(values));
    if (letter === 'D') return epochDayOf(year, 1, 1) + number(values) - 1;
    const start =
      letter === 'F'
        ? epochDayOf(year, month(values), 1)
        : startOfFirstWeek(year, letter === 'w' ? 1 : month(values), weeks);
    const weekday = given(values) + (fromMonday ? 1 : 0);
    return startOfWeek(start + 6, weekday) + (number(values) - 1) * 7;
  };
}

/** A strict mask takes a text only if the date that it names has every part that the text gave. */
function compileCheck(slots: Slots, { zone, weeks }: DateSettings) {
  // With a week year, Java pays no heed to the month and the day.
  const yearLetter = lastOf(slots, 'yY');
  const unchecked = yearLetter === 'Y' ? 'yYMd' : 'yY';
  const checks = Object.entries(slots)
    .filter(([letter]) => !unchecked.includes(letter))
    .map(([letter, slot]) => ({ read: LETTER_VALUES[letter], slot: slot! }));
  return (parts: DateParts, instant: number, year: number): boolean => {
    const { offset, values } = parts;
    const local = offset === undefined ? toLocal(instant, zone) : toLocal(instant + offset, UTC);
    const yearExists = year > 0 || slots.G !== undefined;
    if (yearLetter === 'y' && !(yearExists && local.year === year)) return false;
    return checks.every(({ read, slot }) => read(local, weeks) === values[slot]);
  };
}

/** Turns parts into an instant as Java's Calendar does; undefined if they name none. */
export function compileResolver(tokens: readonly DateToken[], settings: DateSettings) {
  const { zone, lenient } = settings;
  const slots = findSlots(tokens, settings);
  const yearOfEra = part(slots, lastOf(slots, 'yY') ?? 'y', 1970);
  const era = part(slots, 'G', 1);
  const day = compileDay(slots, settings);
  const hour = compileHour(slots);
  const [minute, second, millisecond] = [...'msS'].map((letter) => part(slots, letter, 0));
  const agrees = compileCheck(slots, settings);
  // A two-digit year falls in the century that began 80 years ago.
  const centuryStart = addTime(Date.now(), 'year', -80, zone);
  const firstYear = toLocal(centuryStart, zone).year;

  function instantIn(year: number, { values, offset }: DateParts): number {
    const time = hour(values) * HOUR + minute(values) * MINUTE + second(values) * SECOND;
    const wall = day(values, year) * DAY + time + millisecond(values);
    if (!(Math.abs(wall) <= MAX_INSTANT)) return NaN;
    return offset === undefined ? instantOfWallTime(wall, zone) : wall - offset;
  }

  return (parts: DateParts): number | undefined => {
    let year = yearOfEra(parts.values);
    if (parts.shortYear) {
      year += firstYear - (firstYear % 100);
      if (instantIn(year, parts) < centuryStart) year += 100;
    }
    if (era(parts.values) === 0) year = 1 - year;
    const instant = instantIn(year, parts);
    return !Number.isNaN(instant) && (lenient || agrees(parts, instant, year))
      ? instant
      : undefined;
  };
}
