import { unsupported } from '../../errors.js';
import type { DateMask, DateMaskOptions } from '../../values/date-mask.js';
import { valueDefaults } from '../../values/defaults.js';
import { dateNames } from '../../values/locales.js';
import { quote } from '../../values/text.js';
import { dateMask } from '../compiled.js';
import { instantOf } from './calendar.js';
import { constructible, type JavaClasses } from './class.js';
import { JavaDate } from './dates.js';
import { JavaException } from './exceptions.js';
import { Locale, TimeZone } from './locale.js';
import { intOf, stringOf } from './values.js';

/** Java 8's FULL, LONG, MEDIUM and SHORT patterns, by locale or language. */
const DATE_STYLES: Readonly<Record<string, string>> = {
  en: 'EEEE, MMMM d, yyyy|MMMM d, yyyy|MMM d, yyyy|M/d/yy',
  en_GB: 'EEEE, d MMMM yyyy|dd MMMM yyyy|dd-MMM-yyyy|dd/MM/yy',
  en_CA: 'EEEE, MMMM d, yyyy|MMMM d, yyyy|d-MMM-yyyy|dd/MM/yy',
  en_AU: 'EEEE, d MMMM yyyy|d MMMM yyyy|dd/MM/yyyy|d/MM/yy',
  de: 'EEEE, d. MMMM yyyy|d. MMMM yyyy|dd.MM.yyyy|dd.MM.yy',
  fr: 'EEEE d MMMM yyyy|d MMMM yyyy|d MMM yyyy|dd/MM/yy',
  fr_CA: 'EEEE d MMMM yyyy|d MMMM yyyy|yyyy-MM-dd|yy-MM-dd',
  es: "EEEE d' de 'MMMM' de 'yyyy|d' de 'MMMM' de 'yyyy|dd-MMM-yyyy|d/MM/yy",
  pt: "EEEE, d' de 'MMMM' de 'yyyy|d' de 'MMMM' de 'yyyy|d/MMM/yyyy|dd-MM-yyyy",
  pt_BR: "EEEE, d' de 'MMMM' de 'yyyy|d' de 'MMMM' de 'yyyy|dd/MM/yyyy|dd/MM/yy",
  it: 'EEEE d MMMM yyyy|d MMMM yyyy|d-MMM-yyyy|dd/MM/yy',
  nl: 'EEEE d MMMM yyyy|d MMMM yyyy|d-MMM-yyyy|d-M-yy',
  zh: "yyyy'年'M'月'd'日' EEEE|yyyy'年'M'月'd'日'|yyyy-M-d|yy-M-d",
  ja: "yyyy'年'M'月'd'日'|yyyy/MM/dd|yyyy/MM/dd|yy/MM/dd",
};

const TIME_STYLES: Readonly<Record<string, string>> = {
  en: 'h:mm:ss a z|h:mm:ss a z|h:mm:ss a|h:mm a',
  en_GB: "HH:mm:ss 'o''clock' z|HH:mm:ss z|HH:mm:ss|HH:mm",
  de: "HH:mm' Uhr 'z|HH:mm:ss z|HH:mm:ss|HH:mm",
  fr: "HH' h 'mm z|HH:mm:ss z|HH:mm:ss|HH:mm",
  es: "HH'H'mm'' z|H:mm:ss z|H:mm:ss|H:mm",
  pt_BR: "HH'h'mm'min'ss's' z|H'h'm'min's's' z|HH:mm:ss|HH:mm",
  it: 'H.mm.ss z|H.mm.ss z|H.mm.ss|H.mm',
  nl: "H:mm:ss' uur' z|H:mm:ss z|H:mm:ss|H:mm",
  zh: "ahh'时'mm'分'ss'秒' z|ahh'时'mm'分'ss'秒'|H:mm:ss|ah:mm",
};

const STYLES = { FULL: 0, LONG: 1, MEDIUM: 2, SHORT: 3, DEFAULT: 2 };

function stylePattern(table: typeof DATE_STYLES, style: unknown, given?: Locale): string {
  const locale = given?.toString() ?? valueDefaults().locale;
  const patterns = table[locale] ?? table[locale.split('_')[0]];
  if (!patterns)
    throw unsupported(`DateFormat's styles for the locale ${locale} are not supported`);
  return patterns.split('|')[intOf(style ?? STYLES.DEFAULT)];
}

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
