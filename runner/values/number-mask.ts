import type { BigNumber } from './big-number.js';
import type { Integer } from './integer.js';
import { numberSymbols, type NumberSymbols } from './locales.js';
import { formatBigNumber, formatDouble, formatScaled } from './number-mask/format.js';
import {
  scannedBigNumber,
  scannedDouble,
  scannedInteger,
  scanNumber,
  type ScannedNumber,
} from './number-mask/parse.js';
import { isPlain, readNumberPattern, type NumberPattern } from './number-mask/pattern.js';

export type { NumberPattern };

/** Java's DecimalFormat. Parsers give undefined for text that they cannot read. */
export interface NumberMask {
  readonly mask: string;
  readonly pattern: NumberPattern;
  readonly formatNumber: (value: number) => string;
  readonly formatInteger: (value: Integer) => string;
  readonly formatBigNumber: (value: BigNumber) => string;
  readonly parseNumber: (text: string) => number | undefined;
  readonly parseInteger: (text: string) => Integer | undefined;
  readonly parseBigNumber: (text: string) => BigNumber | undefined;
}

export interface NumberMaskOptions {
  readonly locale?: string;
  readonly decimalSymbol?: string;
  readonly groupingSymbol?: string;
  readonly currencySymbol?: string;
  /** Whether parsing ignores what follows the number, as `DecimalFormat.parse(text)` does. */
  readonly lenient?: boolean;
  /** Overrides parts of the pattern, as DecimalFormat's setters do. */
  readonly overrides?: Partial<NumberPattern>;
}

/** The pattern of `NumberFormat.getInstance()`. */
const GENERAL_MASK = '#,##0.###';
const SHORT_WHOLE = /^-?\d{1,15}$/;
const POINTED_DECIMAL = /^-?\d+(\.\d+)?$/;

function chooseSymbols(options: NumberMaskOptions): NumberSymbols {
  const symbols = numberSymbols(options.locale);
  return {
    ...symbols,
    decimal: options.decimalSymbol?.[0] ?? symbols.decimal,
    grouping: options.groupingSymbol?.[0] ?? symbols.grouping,
    currency: options.currencySymbol || symbols.currency,
  };
}

/** With no mask, Java's general number format. Throws if the mask is malformed. */
export function compileNumberMask(given?: string, options: NumberMaskOptions = {}): NumberMask {
  const mask = given || GENERAL_MASK;
  const pattern = { ...readNumberPattern(mask, chooseSymbols(options)), ...options.overrides };
  const plain = isPlain(pattern);
  const pointed = plain && pattern.decimal === '.';
  const { minInteger, minFraction, groupSize, alwaysDecimal } = pattern;
  const bare = plain && minInteger <= 1 && minFraction + groupSize === 0 && !alwaysDecimal;

  function parse<T>(text: string, convert: (scanned: ScannedNumber) => T): T | undefined {
    const scanned = scanNumber(pattern, text);
    return scanned && (options.lenient || scanned.end === text.length)
      ? convert(scanned)
      : undefined;
  }

  return {
    mask,
    pattern,
    formatNumber: (value) => formatDouble(pattern, value),
    formatInteger: bare ? String : (value) => formatScaled(pattern, value, 0),
    formatBigNumber: (value) => formatBigNumber(pattern, value),
    parseNumber: (text) =>
      pointed && POINTED_DECIMAL.test(text) ? Number(text) : parse(text, scannedDouble),
    parseInteger: (text) =>
      plain && SHORT_WHOLE.test(text) ? Number(text) + 0 : parse(text, scannedInteger),
    parseBigNumber: (text) => parse(text, scannedBigNumber),
  };
}
