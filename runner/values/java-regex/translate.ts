import { takeCharacter, takeClass, takeSetEscape, writeRange, writeSet } from './classes.js';
import { Scanner } from './scanner.js';

export interface Translation {
  readonly source: string;
  readonly flags: string;
  /** The numbers of the groups that stand in for atomic ones, which the user must not see. */
  readonly helperGroups: readonly number[];
}

/** All literals are written in ASCII, so these can mark groups until they are numbered. */
const USER_GROUP = '«';
const HELPER_GROUP = '‹';
const WORD = '[\\p{L}\\p{Nd}_]';
const BREAKS = '\\n\\r\\x85\\u2028\\u2029';
const NOT_WITHIN_CRLF = '(?!(?<=\\r)\\n)';

class Translator {
  private readonly scanner: Scanner;
  private groupCount = 0;
  private helperCount = 0;
  private foldsReferences = false;

  constructor(scanner: Scanner) {
    this.scanner = scanner;
  }

  translate(): Translation {
    const marked = this.alternatives();
    if (this.scanner.peek() !== undefined) throw this.scanner.malformed('a ) has no (');
    const marks = [...marked].filter((mark) => mark === USER_GROUP || mark === HELPER_GROUP);
    const numbersOf = (kind: string) => marks.flatMap((mark, at) => (mark === kind ? at + 1 : []));
    const userGroups = numbersOf(USER_GROUP);
    const source = marked.replace(/[«‹]|»(\d+)»/g, (_, number?: string) => {
      if (number === undefined) return '(';
      const group = userGroups[Number(number) - 1];
      return group ? `(?:\\${group})` : '(?!)';
    });
    const flags = (this.scanner.usesSets ? 'v' : 'u') + (this.foldsReferences ? 'i' : '');
    return { source, flags, helperGroups: numbersOf(HELPER_GROUP) };
  }

  private alternatives(): string {
    const { scanner } = this;
    let source = '';
    for (let next; (next = scanner.peek()) !== undefined && next !== ')';) {
      source += next === '|' ? scanner.next() : this.quantified(this.atom());
    }
    return source;
  }

  private quantified(atom: string): string {
    this.scanner.peek();
    const match = this.scanner.take(/([*+?]|\{\d+(?:,\d*)?\})([?+]?)/y);
    if (!match) return atom;
    const repeated = `(?:${atom})${match[1]}`;
    return match[2] === '+' ? this.atomic(repeated) : repeated + match[2];
  }

  /** A lookahead never gives back what it matched. */
  private atomic(source: string): string {
    const name = `$${this.helperCount++}`;
    return `(?:(?=${HELPER_GROUP}?<${name}>${source}))\\k<${name}>)`;
  }

  private atom(): string {
    const { scanner } = this;
    if (scanner.take(/\(/y)) return this.group();
    if (scanner.take(/\[/y)) return writeSet(takeClass(scanner));
    const dangling = scanner.take(/[*+?{]/y);
    if (dangling) throw scanner.malformed(`a ${dangling[0]} repeats nothing`);
    const special = scanner.take(/[.^$]|\\[AzZbBRGX]/y);
    if (special) return this.special(special[0]);
    const reference = this.reference();
    if (reference) return reference;
    const set = takeSetEscape(scanner);
    if (set) return writeSet(set);
    const code = takeCharacter(scanner);
    const members = writeRange(scanner, code, code);
    return scanner.has('i') ? `[${members}]` : members;
  }

  private special(token: string): string {
    const { scanner } = this;
    const breaks = scanner.has('d') ? '\\n' : BREAKS;
    const guard = scanner.has('d') ? '' : NOT_WITHIN_CRLF;
    const lastBreak = `${guard}(?=(?:${guard && '\\r\\n|'}[${breaks}])?$)`;
    switch (token) {
      case '.':
        return scanner.has('s') ? '[\\s\\S]' : `[^${breaks}]`;
      case '^':
        return scanner.has('m') ? `(?<=^|[${breaks}])${guard}(?!$)` : '^';
      case '$':
        return scanner.has('m') ? `${guard}(?=[${breaks}]|$)` : lastBreak;
      case '\\A':
        return '^';
      case '\\z':
        return '$';
      case '\\Z':
        return lastBreak;
      case '\\b':
        return `(?:(?<=${WORD})(?!${WORD})|(?<!${WORD})(?=${WORD}))`;
      case '\\B':
        return `(?!${this.special('\\b')})`;
      case '\\R':
        return `(?:\\r\\n|[\\v\\f${BREAKS}])`;
      default:
        throw scanner.refuse(token);
    }
  }

  /** A reference takes a second digit only if that many groups have been opened. */
  private reference(): string | undefined {
    const { scanner } = this;
    const match = scanner.take(/\\(?:([1-9])|k<[a-zA-Z][a-zA-Z\d]*>)/y);
    if (!match) return undefined;
    // JavaScript can ignore case in a reference only by ignoring it everywhere.
    this.foldsReferences ||= scanner.has('i');
    if (!match[1]) return match[0];
    const room = Math.min(9, this.groupCount - Number(match[1]) * 10);
    const second = room >= 0 ? scanner.take(new RegExp(`[0-${room}]`, 'y')) : null;
    return `»${match[1]}${second?.[0] ?? ''}»`;
  }

  private group(): string {
    const { scanner } = this;
    const outerFlags = scanner.flags;
    const change = scanner.take(/\?([idmsuxU]*)(?:-([idmsuxU]*))?([:)])/y);
    if (change) {
      const [, on, off = '', ending] = change;
      scanner.flags = [...(outerFlags + on)].filter((flag) => !off.includes(flag)).join('');
      if (ending === ')') return '';
    }
    const kind = change ? '?:' : (scanner.take(/\?(?:<?[=!]|>|<[a-zA-Z][a-zA-Z\d]*>)/y)?.[0] ?? '');
    const captures = kind === '' || /^\?<\w/.test(kind);
    if (captures) this.groupCount++;
    const inside = this.alternatives();
    if (!scanner.take(/\)/y)) throw scanner.malformed('a ( is not closed');
    scanner.flags = outerFlags;
    return kind === '?>' ? this.atomic(inside) : `${captures ? USER_GROUP : '('}${kind}${inside})`;
  }
}

export function translateRegex(pattern: string, flags: string): Translation {
  return new Translator(new Scanner(pattern, flags)).translate();
}
