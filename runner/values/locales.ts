import { unsupported } from '../errors.js';
import { valueDefaults } from './defaults.js';
import { CONVENTIONS, DATE_NAMES } from './locale-data.js';

export interface DateNames {
  readonly months: readonly string[];
  readonly shortMonths: readonly string[];
  /** From Sunday. */
  readonly weekdays: readonly string[];
  readonly shortWeekdays: readonly string[];
  readonly halves: readonly string[];
  readonly eras: readonly string[];
}

export interface NumberSymbols {
  readonly decimal: string;
  readonly grouping: string;
  /** Stands for the decimal symbol in a mask that has a currency sign. */
  readonly monetaryDecimal: string;
  readonly currency: string;
  readonly currencyCode: string;
}

export interface WeekRules {
  /** 1 is Sunday. */
  readonly firstWeekday: number;
  /** How many of its days a year or month must have in its first week. */
  readonly minimalDays: number;
}

function splitLocale(locale: string | undefined): [language: string, country: string] {
  const [language, country = ''] = (locale || valueDefaults().locale).split(/[_-]/);
  return [language.toLowerCase().replace(/^id$/, 'in'), country.toUpperCase()];
}

export function dateNames(locale?: string): DateNames {
  const [language] = splitLocale(locale);
  if (!Object.hasOwn(DATE_NAMES, language)) {
    throw unsupported(`month and day names in the language "${language}" are not supported`);
  }
  const lists = DATE_NAMES[language].split(';').map((list) => list.split('|'));
  const [months, shortMonths, weekdays, shortWeekdays, halves, eras] = lists;
  return { months, shortMonths, weekdays, shortWeekdays, halves, eras };
}

function conventions(locale: string | undefined) {
  const [language, country] = splitLocale(locale);
  const sibling = () => Object.keys(CONVENTIONS).find((key) => key.startsWith(`${language}_`));
  return CONVENTIONS[`${language}_${country}`] ?? CONVENTIONS[sibling() ?? 'en_US'];
}

export function numberSymbols(locale?: string): NumberSymbols {
  const [decimal, grouping, , , currency, currencyCode] = conventions(locale);
  return { decimal, grouping, monetaryDecimal: decimal, currency, currencyCode };
}

export function weekRules(locale?: string): WeekRules {
  const [, , firstWeekday, minimalDays] = conventions(locale);
  return { firstWeekday, minimalDays };
}

/** The locale as Intl names it. */
export function languageTag(locale?: string): string {
  const [language, country] = splitLocale(locale);
  if (!/^[a-z]{2,3}$/.test(language)) return 'en';
  return /^[A-Z]{2}$/.test(country) ? `${language}-${country}` : language;
}
