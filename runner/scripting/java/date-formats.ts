import type { DateMask, DateMaskOptions } from '../../values/date-mask.js';
import { dateNames } from '../../values/locales.js';
import { quote } from '../../values/text.js';
import { dateMask } from '../compiled.js';
import { instantOf } from './calendar.js';
import { constructible, type JavaClasses } from './class.js';
import { DATE_STYLES, stylePattern, STYLES, TIME_STYLES } from './date-styles.js';
import { JavaDate } from './dates.js';
import { JavaException } from './exceptions.js';
import { Locale, TimeZone } from './locale.js';
import { stringOf } from './values.js';

/** The pattern of `new SimpleDateFormat()`. */
export function defaultDatePattern(): string {
  return [DATE_STYLES, TIME_STYLES].map((table) => stylePattern(table, STYLES.SHORT)).join(' ');
}

export function parseDate(mask: DateMask, text: string): JavaDate {
  const millis = mask.parse(text);
  if (millis !== undefined) return new JavaDate(millis);
  throw new JavaException('ParseException', `Unparseable date: ${quote(text)}`);
}

class SimpleDateFormat {
  #mask: DateMask;
  #options: DateMaskOptions;

  constructor(pattern: unknown = defaultDatePattern(), locale?: Locale) {
    this.#options = { locale: locale?.toString() };
    this.#mask = dateMask(stringOf(pattern), this.#options);
  }

  #change(options: DateMaskOptions): void {
    this.#options = { ...this.#options, ...options };
    this.applyPattern(this.toPattern());
  }

  format(date: unknown): string {
    return this.#mask.format(instantOf(date));
  }

  parse(text: unknown): JavaDate {
    return parseDate(this.#mask, stringOf(text));
  }

  parseObject(text: unknown): JavaDate {
    return this.parse(text);
  }

  applyPattern(pattern: unknown): void {
    this.#mask = dateMask(stringOf(pattern), this.#options);
  }

  toPattern(): string {
    return this.#mask.mask;
  }

  setLenient(lenient: boolean): void {
    this.#change({ lenient });
  }

  setTimeZone(zone: TimeZone): void {
    this.#change({ timeZone: zone.getID() });
  }

  getTimeZone(): TimeZone {
    return new TimeZone(this.#mask.zone);
  }
}

class DateFormatSymbols {
  readonly #names: ReturnType<typeof dateNames>;

  constructor(locale?: Locale) {
    this.#names = dateNames(locale?.toString());
  }

  getMonths(): string[] {
    return [...this.#names.months, ''];
  }

  getShortMonths(): string[] {
    return [...this.#names.shortMonths, ''];
  }

  getWeekdays(): string[] {
    return ['', ...this.#names.weekdays];
  }

  getShortWeekdays(): string[] {
    return ['', ...this.#names.shortWeekdays];
  }
}

function styled(...tables: (typeof DATE_STYLES)[]) {
  return (...args: unknown[]) => {
    const locale = args.find((one) => one instanceof Locale);
    const patterns = tables.map((table, i) => stylePattern(table, args[i], locale));
    return new SimpleDateFormat(patterns.join(' '), locale);
  };
}

const FACTORIES = {
  ...STYLES,
  getInstance: () => new SimpleDateFormat(),
  getDateInstance: styled(DATE_STYLES),
  getTimeInstance: styled(TIME_STYLES),
  getDateTimeInstance: styled(DATE_STYLES, TIME_STYLES),
};

export const dateFormatClasses: JavaClasses = {
  'java.text.DateFormat': { type: SimpleDateFormat, statics: FACTORIES },
  'java.text.SimpleDateFormat': constructible(SimpleDateFormat, FACTORIES),
  'java.text.DateFormatSymbols': constructible(DateFormatSymbols, {
    getInstance: (locale?: Locale) => new DateFormatSymbols(locale),
  }),
};
