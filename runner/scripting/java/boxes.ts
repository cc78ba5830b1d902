import { MAX_INTEGER, MIN_INTEGER } from '../../values/integer.js';
import { isWhitespace, quote } from '../../values/text.js';
import type { JavaClass, JavaClasses } from './class.js';
import { JavaException } from './exceptions.js';
import {
  compareNaturally,
  doubleOf,
  intOf,
  isNumber,
  JavaChar,
  JavaDouble,
  JavaFloat,
  longOf,
  numberOf,
  optionalString,
  stringOf,
  textOf,
} from './values.js';

const floatOf = (value: unknown) => new JavaFloat(numberOf(value));
const charOf = (value: unknown) =>
  new JavaChar(typeof value === 'string' ? value.charCodeAt(0) : intOf(value));

/** Java's cast to each primitive type. */
export const CASTS = {
  byte: (value: unknown) => (intOf(value) << 24) >> 24,
  short: (value: unknown) => (intOf(value) << 16) >> 16,
  int: intOf,
  long: longOf,
  float: floatOf,
  double: doubleOf,
  char: charOf,
  boolean(this: void, value: unknown): boolean {
    if (typeof value === 'boolean') return value;
    throw new JavaException(value === null ? 'NullPointerException' : 'ClassCastException');
  },
};

/** The methods of Integer, Double and the other boxes. Each takes the value first. */
export const BOX_METHODS = {
  ...Object.fromEntries(Object.entries(CASTS).map(([type, cast]) => [`${type}Value`, cast])),
  compareTo: compareNaturally,
  isNaN: (value: unknown) => Number.isNaN(numberOf(value)),
  isInfinite: (value: unknown) => Math.abs(numberOf(value)) === Infinity,
};

export function notANumber(text: string | null): JavaException {
  const detail = text === null ? 'null' : `For input string: ${quote(text)}`;
  return new JavaException('NumberFormatException', detail);
}

export function parseWhole(given: unknown, radix: unknown = 10): bigint {
  const text = optionalString(given);
  const [, sign, digits] = /^([+-]?)([\da-z]+)$/i.exec(text ?? '') ?? [];
  if (!digits) throw notANumber(text);
  const base = intOf(radix);
  let value = 0n;
  for (const character of digits) {
    const digit = parseInt(character, base);
    if (Number.isNaN(digit)) throw notANumber(text);
    value = value * BigInt(base) + BigInt(digit);
  }
  return sign === '-' ? -value : value;
}

export function parseDouble(given: unknown): number {
  const text = stringOf(given);
  const match = /^([+-]?(NaN|Infinity|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?))[dDfF]?$/.exec(text.trim());
  if (!match) throw notANumber(text);
  return Number(match[1]);
}

const extremes = (cast: (value: unknown) => unknown) => ({
  compare: compareNaturally,
  max: (a: unknown, b: unknown) => cast(compareNaturally(a, b) >= 0 ? a : b),
  min: (a: unknown, b: unknown) => cast(compareNaturally(a, b) <= 0 ? a : b),
});

function wholeBox(parserName: string, bits: number, cast: (value: unknown) => unknown): JavaClass {
  const parse = (text: unknown, radix?: unknown) => {
    const value = parseWhole(text, radix);
    if (BigInt.asIntN(bits, value) !== value) throw notANumber(stringOf(text));
    return cast(value);
  };
  const valueOf = (value: unknown, radix?: unknown) =>
    typeof value === 'string' || value === null ? parse(value, radix) : cast(value);
  const unsigned = (radix: number) => (value: unknown) =>
    BigInt.asUintN(bits, longOf(value)).toString(radix);
  return {
    is: (value) => typeof value === (bits === 64 ? 'bigint' : 'number'),
    create: valueOf,
    statics: {
      ...extremes(cast),
      [parserName]: parse,
      valueOf,
      decode(given: unknown) {
        const [, sign, prefix, digits] = /^([+-]?)(0x|#|0(?=.)|)(.*)$/is.exec(stringOf(given))!;
        return parse(sign + digits, { '': 10, '0': 8 }[prefix] ?? 16);
      },
      toString: (value: unknown, radix: unknown = 10) => longOf(value).toString(intOf(radix)),
      toHexString: unsigned(16),
      toOctalString: unsigned(8),
      toBinaryString: unsigned(2),
      signum: (value: unknown) => Math.sign(numberOf(value)),
      MAX_VALUE: cast(MAX_INTEGER >> BigInt(64 - bits)),
      MIN_VALUE: cast(MIN_INTEGER >> BigInt(64 - bits)),
    },
  };
}

function floatingBox(parserName: string, cast: typeof doubleOf, range: number[]): JavaClass {
  const valueOf = (value: unknown) => cast(typeof value === 'string' ? parseDouble(value) : value);
  return {
    is: (value) => value instanceof JavaDouble && value instanceof JavaFloat === (cast === floatOf),
    create: valueOf,
    statics: {
      ...extremes(cast),
      [parserName]: (text: unknown) => cast(parseDouble(text)),
      valueOf,
      toString: (value: unknown) => textOf(cast(value)),
      isNaN: BOX_METHODS.isNaN,
      isInfinite: BOX_METHODS.isInfinite,
      isFinite: (value: unknown) => Number.isFinite(numberOf(value)),
      MIN_VALUE: cast(range[0]),
      MAX_VALUE: cast(range[1]),
      NaN: cast(NaN),
      POSITIVE_INFINITY: cast(Infinity),
      NEGATIVE_INFINITY: cast(-Infinity),
    },
  };
}

const booleanOf = (value: unknown) => textOf(value).toLowerCase() === 'true';
const charTest = (kind: RegExp) => (value: unknown) => kind.test(textOf(charOf(value)));

function digitOf(value: unknown, radix: unknown = 36): number {
  const digit = parseInt(textOf(charOf(value)), intOf(radix));
  return Number.isNaN(digit) ? -1 : digit;
}

function changeCase(change: (text: string) => string) {
  return (value: unknown) => {
    const changed = change(textOf(charOf(value)));
    return charOf(changed.length === 1 ? changed : value);
  };
}

export const boxClasses: JavaClasses = {
  'java.lang.Number': { is: isNumber },
  'java.lang.Byte': wholeBox('parseByte', 8, CASTS.byte),
  'java.lang.Short': wholeBox('parseShort', 16, CASTS.short),
  'java.lang.Integer': wholeBox('parseInt', 32, intOf),
  'java.lang.Long': wholeBox('parseLong', 64, longOf),
  'java.lang.Float': floatingBox('parseFloat', floatOf, [1.4e-45, 3.4028235e38]),
  'java.lang.Double': floatingBox('parseDouble', doubleOf, [Number.MIN_VALUE, Number.MAX_VALUE]),
  'java.lang.Boolean': {
    is: (value) => typeof value === 'boolean',
    create: booleanOf,
    statics: {
      TRUE: true,
      FALSE: false,
      valueOf: booleanOf,
      parseBoolean: booleanOf,
      toString: textOf,
      compare: compareNaturally,
    },
  },
  'java.lang.Character': {
    is: (value) => value instanceof JavaChar,
    create: charOf,
    statics: {
      valueOf: charOf,
      toString: (value: unknown) => textOf(charOf(value)),
      isDigit: charTest(/\p{Nd}/u),
      isLetter: charTest(/\p{L}/u),
      isAlphabetic: charTest(/\p{Alphabetic}/u),
      isLetterOrDigit: charTest(/[\p{L}\p{Nd}]/u),
      isUpperCase: charTest(/\p{Uppercase}/u),
      isLowerCase: charTest(/\p{Lowercase}/u),
      isSpaceChar: charTest(/\p{Z}/u),
      isISOControl: charTest(/\p{Cc}/u),
      isWhitespace: (value: unknown) => isWhitespace(charOf(value).code),
      toUpperCase: changeCase((text) => text.toUpperCase()),
      toLowerCase: changeCase((text) => text.toLowerCase()),
      digit: digitOf,
      getNumericValue: digitOf,
      forDigit: (digit: unknown, radix: unknown) => charOf(intOf(digit).toString(intOf(radix))),
    },
  },
};
