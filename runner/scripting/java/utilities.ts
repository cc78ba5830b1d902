import { decryptPassword, encryptPassword } from '../../kettle/passwords.js';
import {
  escapeHtml,
  escapeSql,
  escapeXml,
  initCap,
  keepDigits,
  removeDigits,
  unescapeHtml,
  unescapeXml,
} from '../../values/text-functions.js';
import { equalsIgnoringCase, fitText, trimText } from '../../values/text.js';
import { parseDouble, parseWhole } from './boxes.js';
import type { JavaClasses } from './class.js';
import { Collection } from './collection.js';
import { STRING_METHODS } from './strings.js';
import { areEqual, doubleOf, intOf, longOf, optionalString, stringOf } from './values.js';

// The static helpers of Kettle and of Apache Commons, which every Kettle has on its class path.

function isEmpty(value: unknown): boolean {
  if (value instanceof Collection) return value.isEmpty();
  return value === null || (Array.isArray(value) ? value : stringOf(value)).length === 0;
}

const isBlank = (value: unknown) => value === null || trimText(stringOf(value)) === '';

function unlessNull<A extends unknown[]>(change: (text: string, ...rest: A) => unknown) {
  return (text: unknown, ...rest: A) => (text === null ? null : change(stringOf(text), ...rest));
}

function orFallback(parse: (text: unknown) => unknown, cast: (value: unknown) => unknown) {
  return (text: unknown, fallback: unknown) => {
    try {
      return cast(parse(text));
    } catch {
      return cast(fallback);
    }
  };
}

const CONST = {
  CR: '\n',
  FILE_SEPARATOR: '/',
  isEmpty,
  isWindows: () => process.platform === 'win32',
  NVL: (text: unknown, fallback: unknown) => (isEmpty(text) ? fallback : text),
  nullToEmpty: (text: unknown) => text ?? '',
  toInt: orFallback(parseWhole, intOf),
  toLong: orFallback(parseWhole, longOf),
  toDouble: orFallback(parseDouble, doubleOf),
  trim: unlessNull((text) => trimText(text)),
  ltrim: unlessNull((text) => trimText(text, 'left')),
  rtrim: unlessNull((text) => trimText(text, 'right')),
  rightPad: (text: unknown, length: unknown) => fitText(optionalString(text) ?? '', intOf(length)),
  replace: unlessNull(STRING_METHODS.replace),
  initCap: unlessNull(initCap),
  getDigitsOnly: unlessNull(keepDigits),
  removeDigits: unlessNull(removeDigits),
  createByteArray: (size: unknown) => new Int8Array(intOf(size)),
};

const STRING_UTILS = {
  EMPTY: '',
  isEmpty,
  isBlank,
  isNotEmpty: (text: unknown) => !isEmpty(text),
  isNotBlank: (text: unknown) => !isBlank(text),
  isNumeric: (text: unknown) => text !== null && /^\p{Nd}*$/u.test(stringOf(text)),
  equals: areEqual,
  equalsIgnoreCase: (a: string | null, b: string | null) =>
    a === null || b === null ? a === b : equalsIgnoringCase(a, b),
  contains: (text: string | null, part: unknown) => text?.includes(stringOf(part)) ?? false,
  defaultString: (text: unknown, fallback: unknown = '') => text ?? fallback,
  defaultIfEmpty: CONST.NVL,
  trim: unlessNull(STRING_METHODS.trim),
  trimToEmpty: (text: string | null) => STRING_METHODS.trim(text ?? ''),
  trimToNull: (text: string | null) => STRING_METHODS.trim(text ?? '') || null,
  upperCase: unlessNull(STRING_METHODS.toUpperCase),
  lowerCase: unlessNull(STRING_METHODS.toLowerCase),
  capitalize: unlessNull((text) => text.charAt(0).toUpperCase() + text.slice(1)),
  chomp: unlessNull((text) => text.replace(/(\r\n|[\r\n])$/, '')),
  reverse: unlessNull((text) => [...text].reverse().join('')),
  replace: CONST.replace,
  repeat: unlessNull((text, count: unknown) => text.repeat(Math.max(0, intOf(count)))),
  left: unlessNull((text, count: unknown) => text.substring(0, intOf(count))),
  right: unlessNull((text, count: unknown) => text.substring(text.length - intOf(count))),
  leftPad: unlessNull((text, size: unknown, fill: unknown = ' ') =>
    text.padStart(intOf(size), stringOf(fill)),
  ),
  rightPad: unlessNull((text, size: unknown, fill: unknown = ' ') =>
    text.padEnd(intOf(size), stringOf(fill)),
  ),
  join: (parts: Iterable<unknown> | null, separator: unknown = '') =>
    parts && Array.from(parts, optionalString).join(stringOf(separator)),
};

const ESCAPES = { escapeXml, unescapeXml, escapeHtml, unescapeHtml, escapeSql };
const PREFIX = 'Encrypted ';

export const utilityClasses: JavaClasses = {
  'org.pentaho.di.core.Const': { statics: CONST },
  'org.pentaho.di.core.util.Utils': { statics: { isEmpty } },
  'org.pentaho.di.core.encryption.Encr': {
    statics: {
      encryptPassword: (text: unknown) =>
        encryptPassword(optionalString(text) ?? '').slice(PREFIX.length),
      decryptPassword: (text: unknown) => decryptPassword(PREFIX + (optionalString(text) ?? '')),
      encryptPasswordIfNotUsingVariables: unlessNull((text) =>
        /\$\{.+\}|%%.+%%/.test(text) ? text : encryptPassword(text),
      ),
      decryptPasswordOptionallyEncrypted: unlessNull(decryptPassword),
    },
  },
  'org.apache.commons.lang.StringUtils': { statics: STRING_UTILS },
  'org.apache.commons.lang.StringEscapeUtils': {
    statics: Object.fromEntries(
      Object.entries(ESCAPES).map(([name, escape]) => [name, unlessNull(escape)]),
    ),
  },
};
