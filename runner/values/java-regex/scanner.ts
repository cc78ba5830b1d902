import { failed, unsupported, type SamovarError } from '../../errors.js';
import { quote } from '../text.js';

/** Walks a Java pattern by code point, and holds the flags in force. */
export class Scanner {
  readonly pattern: string;
  /** The letters of Java's inline flags. */
  flags: string;
  /** Whether a class needs JavaScript's set notation. */
  usesSets = false;
  private index = 0;
  private readonly text: string;

  constructor(pattern: string, flags: string) {
    this.pattern = pattern;
    this.flags = flags;
    this.text = pattern.replace(/\\Q([^]*?)(?:\\E|$)|\\[^]/g, (escape, quoted?: string) =>
      quoted === undefined ? escape : quoteJavaRegex(quoted),
    );
  }

  has(flag: string): boolean {
    return this.flags.includes(flag);
  }

  /** Consumes `syntax`, which must be sticky, if it comes next. */
  take(syntax: RegExp): RegExpExecArray | null {
    syntax.lastIndex = this.index;
    const match = syntax.exec(this.text);
    if (match) this.index = syntax.lastIndex;
    return match;
  }

  /** The next character, past any white space and comments that the flags allow. */
  peek(): string | undefined {
    if (this.has('x')) this.take(/(?:[ \t-\r]|#.*)*/y);
    return this.text[this.index];
  }

  next(): string {
    const match = this.take(/[^]/uy);
    if (!match) throw this.malformed('it ends too soon');
    return match[0];
  }

  malformed(why: string): SamovarError {
    return failed(`the regular expression ${quote(this.pattern)} is malformed: ${why}`);
  }

  refuse(what: string): SamovarError {
    return unsupported(`${what} in the regular expression ${quote(this.pattern)} is not supported`);
  }
}

/** A Java pattern that matches exactly this text. */
export function quoteJavaRegex(text: string): string {
  return text.replace(
    /[^a-zA-Z]/gu,
    (character) => `\\x{${character.codePointAt(0)!.toString(16)}}`,
  );
}
