import { HOUR, MINUTE } from '../calendar.js';
import { digitAt } from '../number-mask/parse.js';
import { equalsIgnoringCase } from '../text.js';
import {
  isFraction,
  namesOf,
  type DateSettings,
  type DateToken,
  type LetterRun,
} from './pattern.js';
import { compileResolver, type DateParts } from './resolve.js';
import { matchZoneName } from './zone-names.js';

/** Reads one token into `parts`. Returns where it ended, or -1. */
type Reader = (text: string, index: number, parts: DateParts) => number;

const RFC_OFFSET = /([+-])(\d\d?)(\d\d)|GMT(?:([+-])(\d\d?):(\d\d)|(?![+-]))/iy;
const ISO_OFFSETS = [/Z|([+-])(\d\d)/y, /Z|([+-])(\d\d)(\d\d)/y, /Z|([+-])(\d\d):(\d\d)/y];

function skipBlanks(text: string, start: number): number {
  let index = start;
  while (text[index] === ' ' || text[index] === '\t') index++;
  return index;
}

function compileZoneReader({ letter, count }: LetterRun, { zone }: DateSettings): Reader {
  const syntax = letter === 'X' ? ISO_OFFSETS[count - 1] : RFC_OFFSET;
  return (text, start, parts) => {
    const index = (syntax.lastIndex = skipBlanks(text, start));
    const match = syntax.exec(text);
    if (!match) {
      const named = letter === 'X' ? undefined : matchZoneName(text, index, zone);
      parts.offset = named?.offset;
      return named?.end ?? -1;
    }
    const [sign, hours = 0, minutes = 0] = match.slice(1).filter(Boolean);
    if (Number(hours) > 23 || Number(minutes) > 59) return -1;
    parts.offset = (sign === '-' ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
    return syntax.lastIndex;
  };
}

/** Long names are tried before short ones, and within each the longest match wins. */
function compileNameReader(names: NonNullable<ReturnType<typeof namesOf>>, slot: number): Reader {
  const candidates = [names.long, names.short].flatMap((list) =>
    list
      .map((name, index) => ({ name, value: index + names.first }))
      .sort((a, b) => b.name.length - a.name.length),
  );
  return (text, index, parts) => {
    for (const { name, value } of candidates) {
      if (!equalsIgnoringCase(text.slice(index, index + name.length), name)) continue;
      parts.values[slot] = value;
      return index + name.length;
    }
    return -1;
  };
}

function compileFractionReader({ count }: LetterRun): Reader {
  const syntax = new RegExp(`\\d{1,${Math.min(count, 9)}}`, 'y');
  return (text, index, parts) => {
    syntax.lastIndex = index;
    const match = syntax.exec(text);
    if (!match) return -1;
    parts.nanos = Number(match[0].padEnd(9, '0'));
    return syntax.lastIndex;
  };
}

/** A number takes all the digits it finds, unless another field follows it directly. */
function compileNumberReader({ letter, count }: LetterRun, slot: number, abuts: boolean): Reader {
  const mayBeShortYear = count <= 2 && 'yY'.includes(letter);
  return (text, start, parts) => {
    const limit = abuts ? start + count : text.length;
    const signAt = skipBlanks(text, start);
    const first = text[signAt] === '-' ? signAt + 1 : signAt;
    let index = first;
    let value = 0;
    for (let digit; index < limit && (digit = digitAt(text, index)) >= 0; index++) {
      value = value * 10 + digit;
    }
    if (index === first || limit > text.length) return -1;
    parts.values[slot] = first > signAt ? 0 - value : value;
    if (mayBeShortYear) parts.shortYear = first === signAt && index - first === 2;
    return index;
  };
}

function compileReader(tokens: readonly DateToken[], slot: number, settings: DateSettings): Reader {
  const token = tokens[slot];
  if (typeof token === 'string') {
    return (text, index) => (text.startsWith(token, index) ? index + token.length : -1);
  }
  if ('zZX'.includes(token.letter)) return compileZoneReader(token, settings);
  if (isFraction(token, settings)) return compileFractionReader(token);
  const names = namesOf(token, settings.locale);
  if (names) return compileNameReader(names, slot);
  return compileNumberReader(token, slot, typeof tokens[slot + 1] === 'object');
}

/** Like Java, ignores whatever follows the mask. `nanos` is the fraction, if the mask has one. */
export function compileDateReader(tokens: readonly DateToken[], settings: DateSettings) {
  const readers = tokens.map((_, slot) => compileReader(tokens, slot, settings));
  const resolve = compileResolver(tokens, settings);
  const values = tokens.map(() => 0);
  return (text: string): { instant: number; nanos: number } | undefined => {
    const parts: DateParts = { values, offset: undefined, nanos: 0, shortYear: false };
    let index = 0;
    for (const read of readers) {
      index = read(text, index, parts);
      if (index < 0) return undefined;
    }
    const instant = resolve(parts);
    return instant === undefined ? undefined : { instant, nanos: parts.nanos };
  };
}
