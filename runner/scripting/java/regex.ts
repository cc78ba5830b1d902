import {
  countGroups,
  quoteJavaRegex,
  splitByRegex,
  translateReplacement,
} from '../../values/java-regex.js';
import { regexOf, wholeRegexOf } from '../compiled.js';
import type { JavaClasses } from './class.js';
import { JavaException } from './exceptions.js';
import { replacePattern, type StringBuilder } from './strings.js';
import { checkedIndex, intOf, stringOf } from './values.js';

const FLAGS = {
  UNIX_LINES: [1, 'd'],
  CASE_INSENSITIVE: [2, 'i'],
  COMMENTS: [4, 'x'],
  MULTILINE: [8, 'm'],
  LITERAL: [16, ''],
  DOTALL: [32, 's'],
  UNICODE_CASE: [64, 'u'],
  UNICODE_CHARACTER_CLASS: [256, 'U'],
} as const;

class Pattern {
  readonly source: string;
  readonly letters: string;

  constructor(pattern: unknown, flags: unknown = 0) {
    const bits = intOf(flags);
    this.source = bits & FLAGS.LITERAL[0] ? quoteJavaRegex(stringOf(pattern)) : stringOf(pattern);
    this.letters = Object.values(FLAGS)
      .map(([bit, letter]) => (bits & bit ? letter : ''))
      .join('');
    regexOf(this.source, `${this.letters}g`);
  }

  matcher(text: unknown): Matcher {
    return new Matcher(this, stringOf(text));
  }

  split(text: unknown, limit: unknown = 0): string[] {
    return splitByRegex(stringOf(text), regexOf(this.source, `${this.letters}g`), intOf(limit));
  }

  pattern(): string {
    return this.source;
  }

  toString(): string {
    return this.source;
  }
}

class Matcher {
  readonly #pattern: Pattern;
  #text: string;
  #match: RegExpExecArray | null = null;
  #searchFrom = 0;
  #appended = 0;

  constructor(pattern: Pattern, text: string) {
    this.#pattern = pattern;
    this.#text = text;
  }

  #regex(flags: string): RegExp {
    return regexOf(this.#pattern.source, this.#pattern.letters + flags);
  }

  #found(): RegExpExecArray {
    if (!this.#match) throw new JavaException('IllegalStateException', 'No match found');
    return this.#match;
  }

  /** The last match again, with positions and one-off flags that cost too much to have always. */
  #again(): RegExp {
    const { source, flags } = this.#regex('');
    return Object.assign(new RegExp(source, `${flags}dy`), { lastIndex: this.#found().index });
  }

  #span(group: unknown): [number, number] {
    const { index, 0: whole } = this.#found();
    if (intOf(group) === 0) return [index, index + whole.length];
    return this.#again().exec(this.#text)?.indices?.[intOf(group)] ?? [-1, -1];
  }

  matches(): boolean {
    this.#match = wholeRegexOf(this.#pattern.source, this.#pattern.letters).exec(this.#text);
    return this.#match !== null;
  }

  find(from: unknown = this.#searchFrom): boolean {
    const regex = this.#regex('g');
    regex.lastIndex = intOf(from);
    this.#match = regex.exec(this.#text);
    if (this.#match) this.#searchFrom = Math.max(this.end(), this.start() + 1);
    return this.#match !== null;
  }

  lookingAt(): boolean {
    return this.find(0) && this.start() === 0;
  }

  group(group: unknown = 0): string | null {
    const match = this.#found();
    if (typeof group === 'string') return match.groups?.[group] ?? null;
    return match[checkedIndex(group, match.length)] ?? null;
  }

  groupCount(): number {
    return countGroups(this.#regex(''));
  }

  start(group: unknown = 0): number {
    return this.#span(group)[0];
  }

  end(group: unknown = 0): number {
    return this.#span(group)[1];
  }

  reset(text: unknown = this.#text): this {
    this.#text = stringOf(text);
    this.#match = null;
    this.#searchFrom = this.#appended = 0;
    return this;
  }

  replaceAll(replacement: unknown): string {
    return replacePattern(this.#text, this.#regex('g'), replacement);
  }

  replaceFirst(replacement: unknown): string {
    return replacePattern(this.#text, this.#regex(''), replacement);
  }

  appendReplacement(builder: StringBuilder, replacement: unknown): this {
    const translated = translateReplacement(stringOf(replacement), this.#regex(''));
    const replaced = this.#text.replace(this.#again(), translated);
    builder.append(
      replaced.slice(this.#appended, replaced.length - this.#text.length + this.end()),
    );
    this.#appended = this.end();
    return this;
  }

  appendTail(builder: StringBuilder): StringBuilder {
    return builder.append(this.#text.slice(this.#appended));
  }
}

export const regexClasses: JavaClasses = {
  'java.util.regex.Pattern': {
    type: Pattern,
    statics: {
      ...Object.fromEntries(Object.entries(FLAGS).map(([name, [bit]]) => [name, bit])),
      compile: (pattern: unknown, flags?: unknown) => new Pattern(pattern, flags),
      matches: (pattern: unknown, text: unknown) =>
        wholeRegexOf(stringOf(pattern)).test(stringOf(text)),
      quote: (text: unknown) => quoteJavaRegex(stringOf(text)),
    },
  },
  'java.util.regex.Matcher': {
    type: Matcher,
    statics: { quoteReplacement: (text: unknown) => stringOf(text).replace(/[\\$]/g, '\\$&') },
  },
};
