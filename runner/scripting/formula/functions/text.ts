import { failed } from '../../../errors.js';
import { isWhitespace, quote } from '../../../values/text.js';
import { dateMask, numberMask, regexOf } from '../../compiled.js';
import { encodeUrl } from '../../java/encodings.js';
import { JavaDouble } from '../../java/values.js';
import { big, toDouble } from '../decimal.js';
import { Moment } from '../moment.js';
import {
  isNumeric,
  numberIn,
  toInt,
  toNumber,
  toText,
  type Operand,
  type Result,
} from '../operand.js';
import { ANY, atLeast, strict, unary, type FormulaFunctions } from './function.js';

const ofText = (body: (text: string) => Result) => unary((value) => body(toText(value)));
const ofTexts = (body: (a: string, b: string) => Result) =>
  strict(2, 2, (a, b) => body(toText(a), toText(b)));

/** Leaves the first of each inner run of white space. */
function trim(text: string): string {
  let [trimmed, gap] = ['', ''];
  for (const character of text) {
    if (isWhitespace(character.charCodeAt(0))) {
      gap ||= character;
      continue;
    }
    trimmed += trimmed === '' ? character : gap + character;
    gap = '';
  }
  return trimmed;
}

function finder(indexOf: (sought: string, text: string, from: number) => number | undefined) {
  return strict(2, 3, (sought, text, start = 1) => {
    const index = indexOf(toText(sought), toText(text), atLeast(1, start) - 1) ?? -1;
    if (index < 0) throw failed(`${quote(toText(sought))} is not found in ${quote(toText(text))}`);
    return index + 1;
  });
}

function searchWithWildcards(sought: string, text: string, from: number): number | undefined {
  const pattern = sought
    .replace(/[.{}()+\\]/g, '\\$&')
    .replaceAll('?', '.')
    .replaceAll('*', '.*?');
  const match = regexOf(`(?i)${pattern}`).exec(text.slice(from));
  return match ? from + match.index : undefined;
}

function substitute(text: string, old: string, replacement: string, occurrence?: number): string {
  if (old === '') return text;
  if (occurrence === undefined) return text.split(old).join(replacement);
  let index = text.indexOf(old);
  for (let seen = 1; seen < occurrence && index >= 0; seen++) index = text.indexOf(old, index + 1);
  return index < 0 ? text : text.slice(0, index) + replacement + text.slice(index + old.length);
}

function format(value: Operand, mask: string): string {
  if (value instanceof Moment) return dateMask(mask).format(value.millis);
  if (value instanceof JavaDouble) return numberMask(mask).formatNumber(value.value);
  if (isNumeric(value)) return numberMask(mask).formatBigNumber(big(toNumber(value)));
  throw failed(`TEXT cannot format ${quote(toText(value))}, which is neither a number nor a date`);
}

/** As in Kettle, texts that hold numbers are compared roughly, and without their signs. */
function areExact(a: string, b: string): boolean {
  const [left, right] = [numberIn(a), numberIn(b)];
  if (left === undefined || right === undefined) return a === b;
  return Math.abs(Math.abs(toDouble(left)) - Math.abs(toDouble(right))) < 0.00005;
}

const CODE = ofText((text) => {
  if (text === '') throw failed('an empty text has no character code');
  return text.charCodeAt(0);
});

export const textFunctions: FormulaFunctions = {
  LEN: ofText((text) => text.length),
  TRIM: ofText(trim),
  UPPER: ofText((text) => text.toUpperCase()),
  LOWER: ofText((text) => text.toLowerCase()),
  PROPER: ofText((text) => text.replace(/(?<!\p{L})[^\P{L}ß]/gu, (letter) => letter.toUpperCase())),
  CLEAN: ofText((text) => text.replace(/[\p{Cc}\p{Cn}]/gu, '')),
  LEFT: strict(1, 2, (text, count = 1) => toText(text).slice(0, atLeast(0, count))),
  RIGHT: strict(1, 2, (value, count = 1) => {
    const text = toText(value);
    return text.substring(text.length - atLeast(0, count));
  }),
  MID: strict(3, 3, (text, start, count) =>
    toText(text)
      .slice(atLeast(1, start) - 1)
      .slice(0, atLeast(0, count)),
  ),
  REPLACE: strict(4, 4, (value, start, count, replacement) => {
    const [text, from] = [toText(value), atLeast(1, start) - 1];
    return text.slice(0, from) + toText(replacement) + text.slice(from + atLeast(0, count));
  }),
  SUBSTITUTE: strict(3, 4, (text, old, replacement, which) =>
    substitute(
      toText(text),
      toText(old),
      toText(replacement),
      which === undefined ? undefined : atLeast(1, which),
    ),
  ),
  REPT: strict(2, 2, (text, count) => toText(text).repeat(atLeast(0, count))),
  CONCATENATE: strict(1, ANY, (...values) => values.map(toText).join('')),
  FIND: finder((sought, text, from) => text.indexOf(sought, from)),
  SEARCH: finder(searchWithWildcards),
  STRINGCOUNT: ofTexts((text, sought) => (sought === '' ? 0 : text.split(sought).length - 1)),
  EXACT: ofTexts(areExact),
  BEGINSWITH: ofTexts((text, start) => text.startsWith(start)),
  ENDSWITH: ofTexts((text, end) => text.endsWith(end)),
  CONTAINS: ofTexts((text, part) => text.includes(part)),
  LIKE: ofTexts((text, pattern) => regexOf(pattern.replace(/[*%]/g, '.*')).test(text)),
  T: unary((value) => (typeof value === 'string' ? value : '')),
  TEXT: strict(1, 2, (value, mask) =>
    mask === undefined ? toText(value) : format(value, toText(mask)),
  ),
  CHAR: unary((code) => {
    if (toInt(code) > 255) throw failed(`CHAR takes a code up to 255, not ${toText(code)}`);
    return String.fromCharCode(toInt(code));
  }),
  UNICHAR: unary((code) => String.fromCharCode(toInt(code))),
  CODE,
  UNICODE: CODE,
  URLENCODE: strict(1, 2, (text, charset = 'UTF-8') => encodeUrl(toText(text), toText(charset))),
};
