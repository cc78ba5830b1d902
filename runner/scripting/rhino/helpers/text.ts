import { failed } from '../../../errors.js';
import { findCharset } from '../../../values/charsets.js';
import {
  escapeHtml,
  escapeSql,
  escapeXml,
  initCap,
  keepDigits,
  removeDigits,
  unescapeHtml,
  unescapeXml,
  wrapInCdata,
} from '../../../values/text-functions.js';
import { trimText } from '../../../values/text.js';
import { regexOf, wholeRegexOf } from '../../compiled.js';
import { STRING_METHODS } from '../../java/strings.js';
import type { Bridge } from '../bridge.js';
import { guarded, text, whole, type Helper, type Helpers } from './helper.js';

function ofText(change: (text: string) => unknown): Helper {
  return (value) => (value === null || value === undefined ? value : change(text(value)));
}

/** Kettle lets these see a null as the text "null". */
function ofAnything(change: (text: string) => unknown): Helper {
  return (value) => change(text(value));
}

function padding(value: unknown, fill: unknown, size: unknown): string {
  const missing = Math.trunc(Number(size)) - text(value).length;
  if (missing > 0 && text(fill) === '') throw failed('there is no text to pad with');
  return missing > 0 ? text(fill).repeat(Math.ceil(missing / text(fill).length)) : '';
}

function substr(value: unknown, from: unknown, length?: unknown): string {
  const size = text(value).length;
  const end =
    length === undefined ? size : Math.min(size, whole(from) + Math.max(0, whole(length)));
  return STRING_METHODS.substring(text(value), whole(from), end);
}

function replace(value: unknown, ...pairs: unknown[]): string {
  if (pairs.length % 2 === 1) throw failed('replace needs a replacement for each pattern');
  let result = text(value);
  for (let i = 0; i < pairs.length; i += 2) {
    result = STRING_METHODS.replaceAll(result, text(pairs[i]), text(pairs[i + 1]));
  }
  return result;
}

function passesLuhn(digits: string): boolean {
  const weigh = (digit: number, place: number) =>
    place % 2 === 0 ? digit : 2 * digit - (digit > 4 ? 9 : 0);
  const sum = [...digits]
    .reverse()
    .reduce((total, digit, place) => total + weigh(parseInt(digit), place), 0);
  return sum % 10 === 0;
}

function isCodepage(value: unknown, charset: unknown): boolean {
  try {
    return !findCharset(text(charset))
      .decode(findCharset().encode(text(value)))
      .includes('\ufffd');
  } catch {
    return false;
  }
}

export function textHelpers(bridge: Bridge): Helpers {
  return {
    upper: ofText((value) => value.toUpperCase()),
    lower: ofText((value) => value.toLowerCase()),
    trim: ofText(trimText),
    ltrim: ofText((value) => STRING_METHODS.replaceFirst(value, '^\\s+', '')),
    rtrim: ofText((value) => STRING_METHODS.replaceFirst(value, '\\s+$', '')),
    removeCRLF: ofText((value) => value.replace(/[\r\n]/g, '')),
    lpad: guarded(3, (value, fill, size) => padding(value, fill, size) + text(value)),
    rpad: guarded(3, (value, fill, size) => text(value) + padding(value, fill, size)),
    fillString: guarded(2, (fill, count) => {
      if (text(fill).length !== 1) throw failed('fillString needs one character to fill with');
      return text(fill).repeat(Number(count));
    }),
    substr: guarded(1, substr),
    indexOf: guarded(3, (value, part, from) => text(value).indexOf(text(part), whole(from)), -1),
    replace: guarded(2, replace),
    decode: guarded(2, (value, ...choices) => {
      const match = choices.findIndex(
        (one, i) => i % 2 === 0 && i + 1 < choices.length && one === value,
      );
      if (match >= 0) return choices[match + 1];
      return choices.length % 2 === 1 ? choices.at(-1) : value;
    }),
    isRegExp: guarded(2, (value, ...patterns) => {
      const index = patterns.findIndex((pattern) => wholeRegexOf(text(pattern)).test(text(value)));
      return index < 0 ? -1 : index + 1;
    }),
    str2RegExp: guarded(2, (value, pattern) => {
      const groups = wholeRegexOf(text(pattern)).exec(text(value))?.slice(1) ?? [];
      return groups.length > 0 ? bridge.wrap(groups.map((group) => group ?? null)) : null;
    }),
    getOcuranceString: guarded(
      2,
      (value, pattern) => text(value).match(regexOf(text(pattern), 'g'))?.length ?? 0,
      0,
    ),
    isEmpty(value) {
      if (value === undefined) throw failed('the argument of isEmpty is undefined');
      return value === null || text(value) === '';
    },
    isMailValid: guarded(
      1,
      (value) => text(value).includes('@') && text(value).includes('.'),
      false,
    ),
    isCodepage: guarded(2, isCodepage),
    LuhnCheck: guarded(1, (value) => passesLuhn(text(value)), false),
    getDigitsOnly: ofAnything(keepDigits),
    removeDigits: ofAnything(removeDigits),
    initCap: ofAnything(initCap),
    escapeXml: ofAnything(escapeXml),
    unEscapeXml: ofAnything(unescapeXml),
    escapeHtml: ofAnything(escapeHtml),
    unEscapeHtml: ofAnything(unescapeHtml),
    escapeSQL: ofAnything(escapeSql),
    protectXMLCDATA: ofAnything((value) => value && wrapInCdata(value)),
  };
}
