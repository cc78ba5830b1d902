import { decode, encode } from '../../values/charsets.js';
import { splitByRegex, translateReplacement } from '../../values/java-regex.js';
import { languageTag } from '../../values/locales.js';
import { compareIgnoringCase, equalsIgnoringCase } from '../../values/text.js';
import { regexOf, wholeRegexOf } from '../compiled.js';
import { constructible, type JavaClasses } from './class.js';
import { formatText } from './printf.js';
import {
  checkedIndex,
  compareNaturally,
  existing,
  intOf,
  isIterable,
  isNumber,
  JavaChar,
  optionalString,
  signedBytes,
  stringOf,
  textOf,
  unsignedBytes,
} from './values.js';

/** What `indexOf` looks for: a text, a char or a char's code. */
const sought = (value: unknown) =>
  isNumber(value) ? String.fromCodePoint(intOf(value)) : stringOf(value);

const boundary = (index: unknown, length: number) => checkedIndex(index, length + 1, 'String');
const charAt = (text: string, index: unknown) =>
  new JavaChar(text.charCodeAt(checkedIndex(index, text.length, 'String')));

function substring(text: string, start: unknown, end: unknown = text.length): string {
  const last = boundary(end, text.length);
  return text.slice(boundary(start, last), last);
}

export function replacePattern(text: string, regex: RegExp, replacement: unknown): string {
  const given = stringOf(replacement);
  if (!/[$\\]/.test(given)) return text.replace(regex, given);
  // Java finds fault with a replacement only when it has a match to use it on.
  return text.search(regex) < 0 ? text : text.replace(regex, translateReplacement(given, regex));
}

function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && text.charCodeAt(start) <= 32) start++;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  return text.slice(start, end);
}

const tagOf = (locale: unknown) => languageTag(stringOf(locale));

/** The methods of java.lang.String. Each takes the string first. */
export const STRING_METHODS = {
  charAt,
  substring,
  subSequence: substring,
  trim,
  length: (text: string) => text.length,
  isEmpty: (text: string) => text === '',
  intern: (text: string) => text,
  codePointAt: (text: string, index: unknown) => text.codePointAt(intOf(index)),
  compareTo: (text: string, other: unknown) => compareNaturally(text, other),
  compareToIgnoreCase: (text: string, other: unknown) => compareIgnoringCase(text, stringOf(other)),
  equalsIgnoreCase: (text: string, other: unknown) =>
    other !== null && equalsIgnoringCase(text, stringOf(other)),
  contentEquals: (text: string, other: unknown) => text === stringOf(other),
  concat: (text: string, other: unknown) => text + stringOf(other),
  contains: (text: string, part: unknown) => text.includes(stringOf(part)),
  startsWith: (text: string, part: unknown, from: unknown = 0) =>
    text.startsWith(stringOf(part), intOf(from)),
  endsWith: (text: string, part: unknown) => text.endsWith(stringOf(part)),
  indexOf: (text: string, part: unknown, from: unknown = 0) =>
    text.indexOf(sought(part), intOf(from)),
  lastIndexOf: (text: string, part: unknown, from: unknown = text.length) =>
    intOf(from) < 0 ? -1 : text.lastIndexOf(sought(part), intOf(from)),
  matches: (text: string, pattern: unknown) => wholeRegexOf(stringOf(pattern)).test(text),
  replace: (text: string, part: unknown, replacement: unknown) =>
    text.replaceAll(stringOf(part), () => stringOf(replacement)),
  replaceAll: (text: string, pattern: unknown, replacement: unknown) =>
    replacePattern(text, regexOf(stringOf(pattern), 'g'), replacement),
  replaceFirst: (text: string, pattern: unknown, replacement: unknown) =>
    replacePattern(text, regexOf(stringOf(pattern)), replacement),
  split: (text: string, pattern: unknown, limit: unknown = 0) =>
    splitByRegex(text, regexOf(stringOf(pattern), 'g'), intOf(limit)),
  toUpperCase: (text: string, locale?: unknown) =>
    locale ? text.toLocaleUpperCase(tagOf(locale)) : text.toUpperCase(),
  toLowerCase: (text: string, locale?: unknown) =>
    locale ? text.toLocaleLowerCase(tagOf(locale)) : text.toLowerCase(),
  toCharArray: (text: string) => text.split('').map((one) => new JavaChar(one.charCodeAt(0))),
  getBytes: (text: string, charset?: unknown) => signedBytes(encode(text, optionalString(charset))),
};

/** `String.valueOf`, which joins a char[]. */
export function valueText(value: unknown): string {
  return Array.isArray(value) ? value.join('') : textOf(value);
}

export function createString(source: unknown = '', ...rest: unknown[]): string {
  const isRange = rest.length >= 2;
  const [start, end] = isRange ? [intOf(rest[0]), intOf(rest[0]) + intOf(rest[1])] : [];
  if (source instanceof Int8Array) {
    const charset = optionalString(rest[isRange ? 2 : 0]);
    return decode(unsignedBytes(source.subarray(start, end)), charset);
  }
  return Array.isArray(source) ? source.slice(start, end).join('') : stringOf(source);
}

export class StringBuilder {
  #text: string;

  constructor(start: unknown = '') {
    this.#text = isNumber(start) || start instanceof JavaChar ? '' : stringOf(start);
  }

  #splice(start: unknown, end: unknown, text: string): this {
    const from = boundary(start, this.#text.length);
    this.#text = this.#text.slice(0, from) + text + this.#text.slice(Math.max(from, intOf(end)));
    return this;
  }

  append(value: unknown, ...range: unknown[]): this {
    if (range.length === 0) this.#text += valueText(value);
    else if (Array.isArray(value)) this.#text += createString(value, ...range);
    else this.#text += substring(textOf(value), range[0], range[1]);
    return this;
  }

  insert(at: unknown, value: unknown): this {
    return this.#splice(at, at, valueText(value));
  }

  replace(start: unknown, end: unknown, text: unknown): this {
    return this.#splice(start, end, stringOf(text));
  }

  delete(start: unknown, end: unknown): this {
    return this.#splice(start, end, '');
  }

  deleteCharAt(at: unknown): this {
    return this.#splice(at, checkedIndex(at, this.#text.length, 'String') + 1, '');
  }

  setCharAt(at: unknown, character: unknown): void {
    this.deleteCharAt(at).insert(at, character);
  }

  setLength(length: unknown): void {
    const size = boundary(length, Infinity);
    this.#text = this.#text.slice(0, size).padEnd(size, '\0');
  }

  reverse(): this {
    this.#text = [...this.#text].reverse().join('');
    return this;
  }

  length(): number {
    return this.#text.length;
  }

  charAt(index: unknown): JavaChar {
    return charAt(this.#text, index);
  }

  indexOf(part: unknown, from?: unknown): number {
    return STRING_METHODS.indexOf(this.#text, part, from);
  }

  lastIndexOf(part: unknown, from?: unknown): number {
    return STRING_METHODS.lastIndexOf(this.#text, part, from);
  }

  substring(start: unknown, end?: unknown): string {
    return substring(this.#text, start, end);
  }

  toString(): string {
    return this.#text;
  }
}

class StringTokenizer {
  readonly #tokens: string[];

  constructor(text: unknown, delimiters: unknown = ' \t\n\r\f', keepsDelimiters = false) {
    const set = stringOf(delimiters).replace(/[\\\]^-]/g, '\\$&');
    const token = new RegExp(keepsDelimiters ? `[^${set}]+|[${set}]` : `[^${set}]+`, 'g');
    this.#tokens = (stringOf(text).match(token) ?? []).toReversed();
  }

  countTokens(): number {
    return this.#tokens.length;
  }

  hasMoreTokens(): boolean {
    return this.#tokens.length > 0;
  }

  hasMoreElements(): boolean {
    return this.hasMoreTokens();
  }

  nextToken(): string {
    return existing(this.#tokens.pop());
  }

  nextElement(): string {
    return this.nextToken();
  }
}

export const stringClasses: JavaClasses = {
  'java.lang.String': {
    is: (value) => typeof value === 'string',
    create: createString,
    statics: {
      valueOf: valueText,
      copyValueOf: valueText,
      format: formatText,
      join: (separator: unknown, ...parts: unknown[]) =>
        Array.from(isIterable(parts[0]) ? parts[0] : parts, textOf).join(stringOf(separator)),
      CASE_INSENSITIVE_ORDER: { compare: compareIgnoringCase },
    },
  },
  'java.lang.CharSequence': {
    is: (value) => typeof value === 'string' || value instanceof StringBuilder,
  },
  'java.lang.StringBuilder': constructible(StringBuilder),
  'java.lang.StringBuffer': constructible(StringBuilder),
  'java.util.StringTokenizer': constructible(StringTokenizer),
};
