import { millisOfTimestamp, nanosOfSecond, timestampOfMillis } from './calendar.js';
import { compileDateWriter } from './date-mask/format.js';
import { compileDateReader } from './date-mask/parse.js';
import { readDatePattern, type DateSettings, type DateToken } from './date-mask/pattern.js';
import { weekRules } from './locales.js';
import { findZone, type Zone } from './zones.js';

export interface DateMaskOptions {
  readonly locale?: string;
  readonly timeZone?: string;
  /** Whether impossible dates roll over. Unlike in Java, they do not by default. */
  readonly lenient?: boolean;
}

/** Java's SimpleDateFormat. `parse` gives undefined for text that it cannot read. */
export interface DateMask<Time = number> {
  readonly mask: string;
  readonly tokens: readonly DateToken[];
  readonly zone: Zone;
  readonly format: (time: Time) => string;
  readonly parse: (text: string) => Time | undefined;
}

function compile(mask: string, options: DateMaskOptions, fractional: boolean) {
  const { locale, lenient = false } = options;
  const zone = findZone(options.timeZone);
  const settings: DateSettings = { zone, locale, weeks: weekRules(locale), lenient, fractional };
  const tokens = readDatePattern(mask);
  const write = compileDateWriter(tokens, settings);
  return { tokens, zone, write, read: compileDateReader(tokens, settings) };
}

/** Works in milliseconds. Throws if the mask is malformed. */
export function compileDateMask(mask: string, options: DateMaskOptions = {}): DateMask {
  const { tokens, zone, write, read } = compile(mask, options, false);
  return {
    mask,
    tokens,
    zone,
    format: (instant) => write(instant, 0),
    parse: (text) => read(text)?.instant,
  };
}

/** Works in nanoseconds, and takes four or more S for a decimal fraction of a second. */
export function compileTimestampMask(
  mask: string,
  options: DateMaskOptions = {},
): DateMask<bigint> {
  const { tokens, zone, write, read } = compile(mask, options, true);
  return {
    mask,
    tokens,
    zone,
    format: (nanos) => write(millisOfTimestamp(nanos), nanosOfSecond(nanos)),
    parse(text) {
      const time = read(text);
      return time && timestampOfMillis(time.instant) + BigInt(time.nanos);
    },
  };
}
