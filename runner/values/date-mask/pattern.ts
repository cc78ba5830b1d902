import { failed } from '../../errors.js';
import {
  dayOfYear,
  weekdayOf,
  weekOfMonth,
  weekOfYear,
  weekYear,
  type LocalTime,
  type WeekRules,
  type Zone,
} from '../calendar.js';
import { dateNames } from '../locales.js';
import { quote } from '../text.js';

/** A run of one pattern letter. */
export interface LetterRun {
  readonly letter: string;
  readonly count: number;
}

/** A run of a letter, or literal text. */
export type DateToken = LetterRun | string;

export interface DateSettings {
  readonly zone: Zone;
  readonly locale: string | undefined;
  readonly weeks: WeekRules;
  readonly lenient: boolean;
  /** Whether four or more S are a decimal fraction of a second, as for a Timestamp. */
  readonly fractional: boolean;
}

const yearOfEra = (year: number) => (year > 0 ? year : 1 - year);

/** The number that each letter stands for. Letters that print names index their list with it. */
export const LETTER_VALUES: Readonly<
  Record<string, (local: LocalTime, weeks: WeekRules) => number>
> = {
  G: (local) => (local.year > 0 ? 1 : 0),
  y: (local) => yearOfEra(local.year),
  Y: weekYear,
  M: (local) => local.month,
  w: weekOfYear,
  W: weekOfMonth,
  D: dayOfYear,
  d: (local) => local.day,
  F: (local) => Math.ceil(local.day / 7),
  E: (local) => weekdayOf(local.epochDay),
  u: (local) => weekdayOf(local.epochDay - 1),
  a: (local) => (local.hour < 12 ? 0 : 1),
  H: (local) => local.hour,
  k: (local) => local.hour || 24,
  K: (local) => local.hour % 12,
  h: (local) => local.hour % 12 || 12,
  m: (local) => local.minute,
  s: (local) => local.second,
  S: (local) => local.millisecond,
};

/** The long and short names that a run stands for, and the value of the first. */
export function namesOf({ letter, count }: LetterRun, locale: string | undefined) {
  if (!'GEa'.includes(letter) && !(letter === 'M' && count >= 3)) return undefined;
  const names = dateNames(locale);
  if (letter === 'M') return { long: names.months, short: names.shortMonths, first: 1 };
  if (letter === 'E') return { long: names.weekdays, short: names.shortWeekdays, first: 1 };
  const only = letter === 'G' ? names.eras : names.halves;
  return { long: only, short: only, first: 0 };
}

export function isFraction({ letter, count }: LetterRun, settings: DateSettings): boolean {
  return settings.fractional && letter === 'S' && count > 3;
}

export function readDatePattern(mask: string): DateToken[] {
  const malformed = (why: string) => failed(`the date mask ${quote(mask)} is malformed: ${why}`);
  if (mask.split("'").length % 2 === 0) throw malformed('a quote is not closed');
  const matches = mask.matchAll(/([a-zA-Z])\1*|''|'((?:[^']|'')*)'|[^a-zA-Z']+/g);
  return Array.from(matches, ([text, letter, quoted]) => {
    if (!letter) return (quoted ?? text).replaceAll("''", "'");
    if (!LETTER_VALUES[letter] && !'LzZX'.includes(letter)) {
      throw malformed(`the letter ${letter} means nothing; put it in single quotes`);
    }
    if (letter === 'X' && text.length > 3) throw malformed('X may stand at most three times');
    return { letter: letter === 'L' ? 'M' : letter, count: text.length };
  });
}
