import { failed, messageOf } from '../errors.js';
import { translateRegex } from './java-regex/translate.js';
import { quote } from './text.js';

export { quoteJavaRegex } from './java-regex/scanner.js';

export interface JavaRegexOptions {
  /** Whether the whole text must match, as in `Matcher.matches`. */
  readonly whole?: boolean;
  /** Java's inline flag letters (`idmsuxU`), and `g` for JavaScript's global flag. */
  readonly flags?: string;
}

/** Keeps the groups that emulate atomic matching out of its results. */
class AtomicRegExp extends RegExp {
  helperGroups: readonly number[];

  constructor(pattern: string | AtomicRegExp, flags?: string) {
    super(pattern, flags);
    this.helperGroups = typeof pattern === 'string' ? [] : pattern.helperGroups;
  }

  override exec(text: string): RegExpExecArray | null {
    const match = super.exec(text);
    for (const group of this.helperGroups.toReversed()) match?.splice(group, 1);
    return match;
  }
}

/** A RegExp that matches what Java's Pattern does, with the same group numbers. */
export function compileJavaRegex(pattern: string, options: JavaRegexOptions = {}): RegExp {
  const { whole = false, flags: javaFlags = '' } = options;
  const { source, flags, helperGroups } = translateRegex(pattern, javaFlags);
  const anchored = whole ? `^(?:${source})$` : source;
  const allFlags = javaFlags.includes('g') ? `${flags}g` : flags;
  try {
    if (helperGroups.length === 0) return new RegExp(anchored, allFlags);
    return Object.assign(new AtomicRegExp(anchored, allFlags), { helperGroups });
  } catch (error) {
    const why = messageOf(error).split(': ').at(-1);
    throw failed(`the regular expression ${quote(pattern)} is malformed: ${why}`);
  }
}

export function countGroups(regex: RegExp): number {
  const hidden = regex instanceof AtomicRegExp ? regex.helperGroups.length : 0;
  return new RegExp(`|${regex.source}`, regex.flags).exec('')!.length - 1 - hidden;
}

function translateReference(digits: string, groupCount: number): string | undefined {
  let length = 1;
  while (length < digits.length && Number(digits.slice(0, length + 1)) <= groupCount) length++;
  const group = Number(digits.slice(0, length));
  if (group > groupCount) return undefined;
  return (group === 0 ? '$&' : `$${String(group).padStart(2, '0')}`) + digits.slice(length);
}

/** Turns Java's replacement text (`$1`, `${name}`, `\$`) into that of `String.replace`. */
export function translateReplacement(replacement: string, regex: RegExp): string {
  const syntax = /\\([^])|\$(\d+)|\$\{([a-zA-Z][a-zA-Z\d]*)\}|[\\$]/g;
  return replacement.replace(syntax, (token, escaped?: string, digits?: string, name?: string) => {
    if (escaped) return escaped === '$' ? '$$' : escaped;
    if (name && regex.source.includes(`(?<${name}>`)) return `$<${name}>`;
    const reference = digits && translateReference(digits, countGroups(regex));
    if (reference) return reference;
    const why = token === '\\' ? 'it ends in a backslash' : `${token} names no group`;
    throw failed(`the replacement ${quote(replacement)} is malformed: ${why}`);
  });
}

/** Java's `String.split`. With no limit, empty parts at the end are dropped. */
export function splitByRegex(text: string, globalRegex: RegExp, limit = 0): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const match of text.matchAll(globalRegex)) {
    if (limit > 0 && parts.length === limit - 1) break;
    if (match.index === 0 && match[0] === '') continue;
    parts.push(text.slice(start, match.index));
    start = match.index + match[0].length;
  }
  if (parts.length === 0) return [text];
  parts.push(text.slice(start));
  while (limit === 0 && parts.at(-1) === '') parts.pop();
  return parts;
}
