import type { Scanner } from './scanner.js';

/** The inside of a JavaScript character class. */
export interface CharacterSet {
  readonly members: string;
  readonly negated: boolean;
}

const SPACE = '\\t-\\r ';
const LETTER_OR_DIGIT = '\\p{L}\\p{Nd}';

const SHORTHANDS: Readonly<Record<string, string>> = {
  d: '0-9',
  w: '\\w',
  s: SPACE,
  h: ' \\t\\xa0\\u1680\\u180e\\u2000-\\u200a\\u202f\\u205f\\u3000',
  v: '\\n-\\r\\x85\\u2028\\u2029',
};

const UNICODE_SHORTHANDS: Readonly<Record<string, string>> = {
  ...SHORTHANDS,
  d: '\\p{Nd}',
  w: '\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}',
  s: '\\p{White_Space}',
};

/** By name in lower case: the ASCII meaning, then the Unicode one. */
const POSIX = new Map<string, readonly [string, string]>([
  ['lower', ['a-z', '\\p{Lowercase}']],
  ['upper', ['A-Z', '\\p{Uppercase}']],
  ['alpha', ['a-zA-Z', '\\p{Alphabetic}']],
  ['digit', ['0-9', '\\p{Nd}']],
  ['alnum', ['a-zA-Z0-9', '\\p{Alphabetic}\\p{Nd}']],
  ['punct', ['\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e', '\\p{P}']],
  ['graph', ['\\x21-\\x7e', '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}']],
  ['print', ['\\x20-\\x7e', '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Zs}']],
  ['blank', [' \\t', '\\t\\p{Zs}']],
  ['cntrl', ['\\x00-\\x1f\\x7f', '\\p{Cc}']],
  ['xdigit', ['0-9a-fA-F', '\\p{Nd}\\p{Hex_Digit}']],
  ['space', [SPACE, '\\p{White_Space}']],
]);

/** Java's own properties and the common Unicode blocks, without case and separators. */
const NAMED = new Map([
  ['javalowercase', '\\p{Lowercase}'],
  ['javauppercase', '\\p{Uppercase}'],
  ['javaletter', '\\p{L}'],
  ['javadigit', '\\p{Nd}'],
  ['javaletterordigit', LETTER_OR_DIGIT],
  ['javaspacechar', '\\p{Z}'],
  [
    'javawhitespace',
    '\\t-\\r\\x1c-\\x20\\u1680\\u2000-\\u2006\\u2008-\\u200a\\u2028\\u2029\\u205f\\u3000',
  ],
  ['iswhitespace', '\\p{White_Space}'],
  ['inbasiclatin', '\\x00-\\x7f'],
  ['inlatin1supplement', '\\x80-\\xff'],
  ['inlatinextendeda', '\\u0100-\\u017f'],
  ['incombiningdiacriticalmarks', '\\u0300-\\u036f'],
  ['ingreek', '\\u0370-\\u03ff'],
  ['incyrillic', '\\u0400-\\u04ff'],
  ['inhebrew', '\\u0590-\\u05ff'],
  ['inarabic', '\\u0600-\\u06ff'],
  ['inthai', '\\u0e00-\\u0e7f'],
  ['inhiragana', '\\u3040-\\u309f'],
  ['inkatakana', '\\u30a0-\\u30ff'],
  ['incjkunifiedideographs', '\\u4e00-\\u9fff'],
]);

const CONTROLS: Readonly<Record<string, number>> = { t: 9, n: 10, f: 12, r: 13, a: 7, e: 27 };

function isValid(property: string): boolean {
  try {
    return Boolean(new RegExp(property, 'u'));
  } catch {
    return false;
  }
}

function findProperty(scanner: Scanner, name: string): string {
  const bare = name.replace(/^Is/, '');
  const posix = POSIX.get(bare.toLowerCase());
  if (posix) return posix[scanner.has('U') || bare !== name ? 1 : 0];
  const candidates = [`\\p{${bare.replace(/^script=/, 'sc=')}}`, `\\p{sc=${bare}}`];
  const members = NAMED.get(name.toLowerCase().replace(/[-_ ]/g, '')) ?? candidates.find(isValid);
  if (!members) throw scanner.refuse(`the property ${name}`);
  return members;
}

/** Reads an escape that stands for many characters, if one comes next. */
export function takeSetEscape(scanner: Scanner): CharacterSet | undefined {
  const match = scanner.take(/\\(?:([dwshv])|(p)(?:\{([^}]*)\}|(\w)))/iy);
  if (!match) return undefined;
  const letter = match[1] ?? match[2];
  const lower = letter.toLowerCase();
  const shorthands = scanner.has('U') ? UNICODE_SHORTHANDS : SHORTHANDS;
  const members = shorthands[lower] ?? findProperty(scanner, match[3] ?? match[4]);
  return { members, negated: letter !== lower };
}

/** Reads one character, plain or escaped, as a code point. */
export function takeCharacter(scanner: Scanner): number {
  const first = scanner.next();
  if (first !== '\\') return first.codePointAt(0)!;
  const pair = scanner.take(/u(d[89ab][\da-f]{2})\\u(d[c-f][\da-f]{2})/iy);
  if (pair)
    return String.fromCharCode(parseInt(pair[1], 16), parseInt(pair[2], 16)).codePointAt(0)!;
  const hex = scanner.take(/x([\da-fA-F]{2})|x\{([\da-fA-F]+)\}|u([\da-fA-F]{4})/y);
  if (hex) return parseInt(hex[1] ?? hex[2] ?? hex[3], 16);
  const octal = scanner.take(/0([0-3][0-7]{2}|[0-7]{1,2})/y);
  if (octal) return parseInt(octal[1], 8);
  const escaped = scanner.next();
  if (escaped === 'c') return scanner.next().charCodeAt(0) ^ 64;
  if (CONTROLS[escaped]) return CONTROLS[escaped];
  if (/[a-zA-Z\d]/.test(escaped)) throw scanner.malformed(`\\${escaped} means nothing here`);
  return escaped.codePointAt(0)!;
}

function writeCode(code: number): string {
  const isPlain = code < 128 && /[a-zA-Z]/.test(String.fromCharCode(code));
  return isPlain ? String.fromCharCode(code) : `\\u{${code.toString(16)}}`;
}

/** Case is folded here, since Java folds ASCII alone by default, and may do so in part of a pattern. */
export function writeRange(scanner: Scanner, low: number, high: number): string {
  let members = low === high ? writeCode(low) : `${writeCode(low)}-${writeCode(high)}`;
  if (!scanner.has('i')) return members;
  const last = Math.min(high, scanner.has('u') || scanner.has('U') ? 0xffff : 127);
  for (let code = low; code <= last; code++) {
    const character = String.fromCharCode(code);
    for (const other of [character.toUpperCase(), character.toLowerCase()]) {
      const otherCode = other.charCodeAt(0);
      const isNew = other.length === 1 && (otherCode < low || otherCode > high);
      if (isNew) members += writeCode(otherCode);
    }
  }
  return members;
}

export function writeSet({ members, negated }: CharacterSet): string {
  return `[${negated ? '^' : ''}${members}]`;
}

function takeMember(scanner: Scanner): string {
  const set = scanner.take(/\[/y) ? takeClass(scanner) : takeSetEscape(scanner);
  if (set) {
    scanner.usesSets ||= set.negated;
    return set.negated ? writeSet(set) : set.members;
  }
  const low = takeCharacter(scanner);
  const high = scanner.take(/-(?![[\]])/y) ? takeCharacter(scanner) : low;
  if (high < low) throw scanner.malformed('a range runs backward');
  return writeRange(scanner, low, high);
}

/** Reads a class whose opening bracket has been consumed. */
export function takeClass(scanner: Scanner): CharacterSet {
  const negated = scanner.take(/\^/y) !== null;
  const operands: string[] = [];
  let members = '';
  while (scanner.peek() !== ']' || (members === '' && operands.length === 0)) {
    if (scanner.peek() === undefined) throw scanner.malformed('a [ is not closed');
    if (scanner.take(/&&/y)) {
      operands.push(members);
      members = '';
    } else members += takeMember(scanner);
  }
  scanner.next();
  if (operands.length === 0) return { members, negated };
  scanner.usesSets = true;
  const sets = [...operands, members].filter(Boolean).map((operand) => `[${operand}]`);
  return { members: `[${sets.join('&&')}]`, negated };
}
