import type { TrimType } from './types.js';

const WIDE_SPACE = /[\u1680\u180e\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000]/;

/** Java's `Character.isWhitespace`, which leaves out the no-break spaces. */
export function isWhitespace(code: number): boolean {
  if (code <= 32) return code >= 28 || (code >= 9 && code <= 13);
  return code >= 0x1680 && WIDE_SPACE.test(String.fromCharCode(code));
}

export function trimText(text: string, trim: TrimType = 'both'): string {
  if (trim === 'none') return text;
  let start = 0;
  let end = text.length;
  while (trim !== 'right' && start < end && isWhitespace(text.charCodeAt(start))) start++;
  while (trim !== 'left' && start < end && isWhitespace(text.charCodeAt(end - 1))) end--;
  return text.slice(start, end);
}

/** The length of text that has no limit, such as a database's `text`. */
export const UNLIMITED = 2 ** 31 - 1;

/** Pads with spaces, or cuts, to exactly `length`, unless that is unlimited. */
export function fitText(text: string, length: number): string {
  if (length === UNLIMITED) return text;
  return text.length > length ? text.slice(0, length) : text.padEnd(length);
}

function foldCode(code: number): number {
  if (code < 128) return code >= 65 && code <= 90 ? code + 32 : code;
  const upper = String.fromCharCode(code).toUpperCase();
  return upper.length === 1 ? upper.toLowerCase().charCodeAt(0) : code;
}

/** Java's `compareToIgnoreCase`, which folds one UTF-16 unit at a time. */
export function compareIgnoringCase(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    const left = a.charCodeAt(index);
    const right = b.charCodeAt(index);
    const difference = left === right ? 0 : foldCode(left) - foldCode(right);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

export function equalsIgnoringCase(a: string, b: string): boolean {
  return a.length === b.length && compareIgnoringCase(a, b) === 0;
}

/** A user's text for a message: quoted, and cut short if it is long. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}
