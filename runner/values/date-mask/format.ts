import { DAY, toLocal, type LocalTime, type Zone } from '../calendar.js';
import { formatOffset } from '../zones.js';
import {
  isFraction,
  LETTER_VALUES,
  namesOf,
  type DateSettings,
  type DateToken,
  type LetterRun,
} from './pattern.js';
import { zoneName } from './zone-names.js';

type Writer = (local: LocalTime, instant: number, nanos: number) => string;

const DAY_LETTERS = 'GyYMwWDdFEu';
const REMEMBERED_DAYS = 1024;
const TWO_DIGITS = Array.from({ length: 100 }, (_, value) => String(value).padStart(2, '0'));

function pad(value: number, count: number): string {
  if (value < 0) return `-${pad(-value, count)}`;
  return count === 2 && value < 100 ? TWO_DIGITS[value] : String(value).padStart(count, '0');
}

function compileZoneWriter({ letter, count }: LetterRun, { zone }: DateSettings): Writer {
  if (letter === 'z') return (_, instant) => zoneName(zone, instant)[count < 4 ? 'short' : 'long'];
  if (letter === 'Z') return ({ offset }) => formatOffset(offset, '');
  return ({ offset }) => {
    if (offset === 0) return 'Z';
    return formatOffset(offset, count === 3 ? ':' : '').slice(0, count === 1 ? 3 : undefined);
  };
}

function compileWriter(token: DateToken, settings: DateSettings): Writer {
  if (typeof token === 'string') return () => token;
  const { letter, count } = token;
  const { weeks } = settings;
  const read = LETTER_VALUES[letter];
  if (!read) return compileZoneWriter(token, settings);
  if (isFraction(token, settings)) {
    return (_local, _instant, nanos) => pad(nanos, 9).slice(0, count).padEnd(count, '0');
  }
  const names = namesOf(token, settings.locale);
  if (names) {
    const list = count < 4 ? names.short : names.long;
    return (local) => list[read(local, weeks) - names.first];
  }
  if (count === 2 && 'yY'.includes(letter)) return (local) => pad(read(local, weeks) % 100, 2);
  return (local) => pad(read(local, weeks), count);
}

/** `nanos` are those of the whole second, and matter only to a fractional mask. */
export function compileDateWriter(tokens: readonly DateToken[], settings: DateSettings) {
  const writers = tokens.map((token) => compileWriter(token, settings));
  const format = (instant: number, nanos: number): string => {
    const local = toLocal(instant, settings.zone);
    let text = '';
    for (const write of writers) text += write(local, instant, nanos);
    return text;
  };
  const isOfDays = tokens.every(
    (token) => typeof token === 'string' || DAY_LETTERS.includes(token.letter),
  );
  return isOfDays ? rememberingDays(format, settings.zone) : format;
}

/** Days repeat far more than instants do. */
function rememberingDays(format: (instant: number, nanos: number) => string, zone: Zone) {
  const days = new Float64Array(REMEMBERED_DAYS).fill(NaN);
  const texts = new Array<string>(REMEMBERED_DAYS).fill('');
  return (instant: number): string => {
    const day = Math.floor((instant + zone.offsetAt(instant)) / DAY);
    const slot = day & (REMEMBERED_DAYS - 1);
    if (days[slot] !== day) {
      texts[slot] = format(instant, 0);
      days[slot] = day;
    }
    return texts[slot];
  };
}
