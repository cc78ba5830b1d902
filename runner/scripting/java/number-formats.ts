import { bigNumberOfDouble } from '../../values/big-number.js';
import { normaliseInteger } from '../../values/integer.js';
import {
  compileNumberMask,
  type NumberMask,
  type NumberMaskOptions,
  type NumberPattern,
} from '../../values/number-mask.js';
import { quote } from '../../values/text.js';
import { numberMask } from '../compiled.js';
import { BigDecimal, exactBigNumber, roundingOf } from './big-decimal.js';
import { constructible, type JavaClasses } from './class.js';
import { JavaException } from './exceptions.js';
import type { Locale } from './locale.js';
import { intOf, JavaDouble, numberOf, stringOf } from './values.js';

const unparseable = (text: string) =>
  new JavaException('ParseException', `Unparseable number: ${quote(text)}`);

export function parseNumber(mask: NumberMask, text: string): number {
  const value = mask.parseNumber(text);
  if (value === undefined) throw unparseable(text);
  return value;
}

class DecimalFormatSymbols {
  options: NumberMaskOptions;

  constructor(locale?: Locale) {
    this.options = { locale: locale?.toString() };
  }

  setDecimalSeparator(symbol: unknown): void {
    this.options = { ...this.options, decimalSymbol: stringOf(symbol) };
  }

  setGroupingSeparator(symbol: unknown): void {
    this.options = { ...this.options, groupingSymbol: stringOf(symbol) };
  }

  setCurrencySymbol(symbol: unknown): void {
    this.options = { ...this.options, currencySymbol: stringOf(symbol) };
  }
}

class DecimalFormat {
  #mask: NumberMask;
  #options: NumberMaskOptions = { lenient: true };
  /** Absent for Java's default, half to even, which the mask does itself. */
  #rounding?: unknown;
  #parsesBigDecimal = false;

  constructor(pattern: unknown = '', symbols?: DecimalFormatSymbols) {
    this.#mask = numberMask(stringOf(pattern));
    if (symbols) this.setDecimalFormatSymbols(symbols);
  }

  #change(options: NumberMaskOptions, pattern = this.#mask.mask): void {
    this.#options = { ...this.#options, ...options };
    this.#mask = compileNumberMask(pattern, this.#options);
  }

  #override(parts: Partial<NumberPattern>): void {
    this.#change({ overrides: { ...this.#options.overrides, ...parts } });
  }

  format(value: unknown): string {
    if (typeof value === 'bigint') return this.#mask.formatInteger(normaliseInteger(value));
    if (typeof value === 'string') {
      throw new JavaException('IllegalArgumentException', `${quote(value)} is not a number`);
    }
    const given = value instanceof BigDecimal ? value.value : undefined;
    if (this.#rounding === undefined) {
      return given ? this.#mask.formatBigNumber(given) : this.#mask.formatNumber(numberOf(value));
    }
    const { maxFraction, shift } = this.#mask.pattern;
    const isTieRule = stringOf(this.#rounding).startsWith('HALF');
    const exact = given ?? (isTieRule ? exactBigNumber : bigNumberOfDouble)(numberOf(value));
    return this.#mask.formatBigNumber(
      exact.setScale(maxFraction + shift, roundingOf(this.#rounding)),
    );
  }

  parse(given: unknown): unknown {
    const text = stringOf(given);
    const value = parseNumber(this.#mask, text);
    const exact = this.#parsesBigDecimal && this.#mask.parseBigNumber(text);
    if (exact) return new BigDecimal(exact);
    const isLong = Number.isInteger(value) && Math.abs(value) < 2 ** 63;
    return isLong ? BigInt(this.#mask.parseInteger(text)!) : new JavaDouble(value);
  }

  applyPattern(pattern: unknown): void {
    this.#change({ overrides: {} }, stringOf(pattern));
  }

  toPattern(): string {
    return this.#mask.mask;
  }

  setDecimalFormatSymbols({ options }: DecimalFormatSymbols): void {
    this.#change(options);
  }

  setMaximumFractionDigits(count: unknown): void {
    const maxFraction = intOf(count);
    this.#override({
      maxFraction,
      minFraction: Math.min(maxFraction, this.#mask.pattern.minFraction),
    });
  }

  setMinimumFractionDigits(count: unknown): void {
    const minFraction = intOf(count);
    this.#override({
      minFraction,
      maxFraction: Math.max(minFraction, this.#mask.pattern.maxFraction),
    });
  }

  setMinimumIntegerDigits(count: unknown): void {
    this.#override({ minInteger: intOf(count) });
  }

  setGroupingUsed(isUsed: boolean): void {
    this.#override({ groupSize: isUsed ? this.#mask.pattern.groupSize || 3 : 0 });
  }

  setGroupingSize(size: unknown): void {
    this.#override({ groupSize: intOf(size) });
  }

  setRoundingMode(mode: unknown): void {
    this.#rounding = mode;
  }

  setParseBigDecimal(parses: boolean): void {
    this.#parsesBigDecimal = parses;
  }
}

const factory = (pattern: string) => (locale?: Locale) =>
  new DecimalFormat(pattern, locale && new DecimalFormatSymbols(locale));

const FACTORIES = {
  getInstance: factory(''),
  getNumberInstance: factory(''),
  getIntegerInstance: factory('#,##0'),
  getPercentInstance: factory('#,##0%'),
};

export const numberFormatClasses: JavaClasses = {
  'java.text.NumberFormat': { type: DecimalFormat, statics: FACTORIES },
  'java.text.DecimalFormat': constructible(DecimalFormat, FACTORIES),
  'java.text.DecimalFormatSymbols': constructible(DecimalFormatSymbols, {
    getInstance: (locale?: Locale) => new DecimalFormatSymbols(locale),
  }),
};
