import { unsupported } from '../../errors.js';
import { valueDefaults } from '../../values/defaults.js';
import type { Locale } from './locale.js';
import { intOf } from './values.js';

/** Java 8's FULL, LONG, MEDIUM and SHORT patterns, by locale or language. */
export const DATE_STYLES: Readonly<Record<string, string>> = {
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

export const TIME_STYLES: Readonly<Record<string, string>> = {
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

export const STYLES = { FULL: 0, LONG: 1, MEDIUM: 2, SHORT: 3, DEFAULT: 2 };

export function patternsOf(table: typeof DATE_STYLES, locale: string): string[] | undefined {
  const patterns = (table[locale] ?? table[locale.split('_')[0]]) as string | undefined;
  return patterns?.split('|');
}

export function stylePattern(table: typeof DATE_STYLES, style: unknown, given?: Locale): string {
  const locale = given?.toString() ?? valueDefaults().locale;
  const patterns = patternsOf(table, locale);
  if (!patterns)
    throw unsupported(`DateFormat's styles for the locale ${locale} are not supported`);
  return patterns[intOf(style ?? STYLES.DEFAULT)];
}
