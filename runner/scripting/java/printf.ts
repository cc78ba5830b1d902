import { bigNumberOfDouble, decimals } from '../../values/big-number.js';
import { numberSymbols } from '../../values/locales.js';
import { dateMask } from '../compiled.js';
import { BigDecimal } from './big-decimal.js';
import { BigInteger } from './big-integer.js';
import { instantOf } from './calendar.js';
import { JavaException } from './exceptions.js';
import { Locale } from './locale.js';
import {
  isNumber,
  JavaDouble,
  longOf,
  numberOf,
  ScriptNumber,
  spread,
  stringOf,
  textOf,
} from './values.js';

const SPECIFIER = /%(\d+\$|<)?([-#+ 0,(]*)(\d+)?(?:\.(\d+))?([tT]?[a-zA-Z%]|)/g;

/** The date mask for each letter that may follow `%t`. */
const TIME_MASKS: Readonly<Record<string, string>> = {
  ...{ H: 'HH', I: 'hh', k: 'H', l: 'h', M: 'mm', S: 'ss', L: 'SSS', z: 'Z', Z: 'z' },
  ...{ B: 'MMMM', b: 'MMM', A: 'EEEE', a: 'EEE', Y: 'yyyy', y: 'yy', j: 'DDD', m: 'MM' },
  ...{ d: 'dd', e: 'd', R: 'HH:mm', T: 'HH:mm:ss', D: 'MM/dd/yy', F: 'yyyy-MM-dd' },
};

interface Specifier {
  conversion: string;
  flags: string;
  width: number;
  precision?: number;
  locale?: string;
}

/** An argument that is a byte or a short, of which `%x` shows only its own bits. */
class NarrowWhole {
  readonly value: number | null;
  readonly bits: number;

  constructor(value: number | null, bits: number) {
    this.value = value;
    this.bits = bits;
  }

  argumentFor(conversion: string): number | null {
    const isUnsigned = this.value !== null && /^[xo]$/i.test(conversion);
    return isUnsigned ? this.value & (2 ** this.bits - 1) : this.value;
  }
}

export const narrowWhole = (value: number | null, bits: number) => new NarrowWhole(value, bits);

/** `String.format`. */
export function formatText(...given: unknown[]): string {
  const locale = given[0] instanceof Locale ? textOf(given.shift()) : undefined;
  const args = spread(given.slice(1));
  let [next, current] = [0, 0];
  const replace = (whole: string, ...[index, flags, width, precision, conversion]: string[]) => {
    if (conversion === '%' || conversion === 'n') return conversion === '%' ? '%' : '\n';
    if (index !== '<') current = index ? parseInt(index) - 1 : next++;
    if (current >= args.length) throw misfit(`${whole} has no argument`);
    const digits = precision ? Number(precision) : undefined;
    const specifier = { conversion, flags, locale, width: Number(width ?? 0), precision: digits };
    const argument = args[current];
    const text = convert(
      argument instanceof NarrowWhole ? argument.argumentFor(conversion) : argument,
      specifier,
    );
    const cased = /^[A-Z]/.test(conversion) ? text.toUpperCase() : text;
    return flags.includes('-') ? cased.padEnd(specifier.width) : cased.padStart(specifier.width);
  };
  return stringOf(given[0]).replace(SPECIFIER, replace);
}

const misfit = (why: string) => new JavaException('IllegalFormatException', why);

function convert(value: unknown, specifier: Specifier): string {
  const { conversion, precision, locale } = specifier;
  const letter = conversion.toLowerCase();
  if (letter === 'b') return String(value !== null && value !== false);
  if (letter === 's' || value === null) return textOf(value).slice(0, precision);
  if (letter === 'c') return isNumber(value) ? String.fromCodePoint(Number(value)) : textOf(value);
  if (conversion[1] in TIME_MASKS) {
    return dateMask(TIME_MASKS[conversion[1]], { locale }).format(instantOf(value));
  }
  const digits = ['d', 'x', 'o'].includes(letter)
    ? wholeDigits(value, letter)
    : decimalDigits(value, letter, precision ?? 6);
  if (digits === undefined) throw misfit(`%${conversion} cannot print ${textOf(value)}`);
  return decorate(digits, specifier);
}

function wholeDigits(value: unknown, letter: string): string | undefined {
  const radix = { x: 16, o: 8 }[letter] ?? 10;
  if (value instanceof BigInteger) return value.toString(radix);
  const isWhole = value instanceof JavaDouble ? value instanceof ScriptNumber : isNumber(value);
  if (!isWhole) return undefined;
  const bits = typeof value === 'number' ? 32 : 64;
  return (radix === 10 ? longOf(value) : BigInt.asUintN(bits, longOf(value))).toString(radix);
}

function decimalDigits(value: unknown, letter: string, precision: number): string | undefined {
  if (!(value instanceof JavaDouble || value instanceof BigDecimal)) return undefined;
  const number = numberOf(value);
  if (!Number.isFinite(number)) return String(number);
  if (letter === 'e') return number.toExponential(precision).replace(/(?<=e.)\d$/, '0$&');
  if (letter !== 'f') return undefined;
  const exact = value instanceof BigDecimal ? value.value : bigNumberOfDouble(number);
  const digits = exact.abs().setScale(precision, decimals().RoundingMode.HALF_UP).toPlainString();
  return number < 0 ? `-${digits}` : digits;
}

function decorate(digits: string, { flags, width, locale }: Specifier): string {
  const { decimal, grouping } = numberSymbols(locale);
  const [whole, ...fraction] = digits.replace(/^-/, '').split('.');
  const grouped = flags.includes(',') ? whole.replace(/\B(?=(\d{3})+$)/g, grouping) : whole;
  const negative = flags.includes('(') ? ['(', ')'] : ['-', ''];
  const [before, after] = digits[0] === '-' ? negative : [/[+ ]/.exec(flags)?.[0] ?? '', ''];
  const body = [grouped, ...fraction].join(decimal) + after;
  return before + (flags.includes('0') ? body.padStart(width - before.length, '0') : body);
}
