import { failed, unsupported } from '../../errors.js';
import { LIMITS } from '../../limits.js';
import { quote } from '../../values/text.js';

export type Term =
  | { kind: 'number' | 'text' | 'field'; text: string }
  | { kind: 'omitted' }
  | { kind: 'call'; name: string; args: Term[] }
  | { kind: 'unary'; symbol: string; operand: Term }
  | { kind: 'binary'; symbol: string; left: Term; right: Term };

interface Token {
  kind: 'number' | 'text' | 'field' | 'name' | 'symbol';
  text: string;
  start: number;
}

const QUOTED = /"[^"]*(?:""[^"]*)*"/.source;
const PATTERNS = {
  space: /[\0- ]+|--[^\r\n]*[\r\n]/.source,
  number: /(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?/.source,
  text: QUOTED,
  field: `\\[(?:${QUOTED}|[^\\]]*)\\]`,
  name: /[A-Za-z_$][\w$.]*/.source,
  symbol: /<>|<=|>=|[^]/.source,
};
const KINDS = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];
const TOKEN = new RegExp(KINDS.map((kind) => `(?<${kind}>${PATTERNS[kind]})`).join('|'), 'g');

/** From loose to tight. All group to the left, and a sign binds tighter than any. */
const LEVELS = [['=', '<>', '<', '<=', '>', '>='], ['&'], ['+', '-'], ['*', '/'], ['^']];

function tokenise(source: string): Token[] {
  return [...source.matchAll(TOKEN)].flatMap(({ groups, index: start, 0: text }) => {
    const kind = KINDS.find((one) => groups?.[one] !== undefined) ?? 'symbol';
    return kind === 'space' ? [] : [{ kind, text, start }];
  });
}

function unquote(text: string): string {
  return /^"[^]*"$/.test(text) ? text.slice(1, -1).replaceAll('""', '"') : text;
}

/** LibFormula reads Java's `\u0041` anywhere. */
function unescapeUnicode(source: string): string {
  return source.replace(/\\\\|\\u+([\da-fA-F]{4})/g, (whole, hex?: string) =>
    hex ? String.fromCharCode(parseInt(hex, 16)) : whole,
  );
}

class Parser {
  readonly #source: string;
  readonly #tokens: Token[];
  #at = 0;
  #depth = 0;

  constructor(source: string) {
    this.#source = source;
    this.#tokens = tokenise(source);
  }

  formula(): Term {
    if (this.#tokens.length > LIMITS.formulaTokens) {
      throw unsupported(`a formula may have at most ${LIMITS.formulaTokens} operands and signs`);
    }
    const term = this.#expression();
    if (this.#at < this.#tokens.length) throw this.#syntaxError();
    return term;
  }

  #syntaxError(): Error {
    const token = this.#tokens.at(this.#at);
    if (!token) return failed('the formula has a syntax error at its end');
    const hint = token.text === ',' ? '; arguments are separated by semicolons' : '';
    return failed(
      `the formula has a syntax error at ${quote(this.#source.slice(token.start))}${hint}`,
    );
  }

  #sees(...symbols: string[]): boolean {
    return symbols.includes(this.#tokens.at(this.#at)?.text ?? '');
  }

  #take(...symbols: string[]): string | undefined {
    return this.#sees(...symbols) ? this.#tokens[this.#at++].text : undefined;
  }

  #expect(symbol: string): void {
    if (!this.#take(symbol)) throw this.#syntaxError();
  }

  #expression(): Term {
    if (++this.#depth > LIMITS.formulaDepth) {
      throw unsupported(`a formula may nest at most ${LIMITS.formulaDepth} deep`);
    }
    const term = this.#chain(0);
    this.#depth--;
    return term;
  }

  #chain(level: number): Term {
    if (level === LEVELS.length) return this.#signed();
    let left = this.#chain(level + 1);
    for (let symbol; (symbol = this.#take(...LEVELS[level]));) {
      left = { kind: 'binary', symbol, left, right: this.#chain(level + 1) };
    }
    return left;
  }

  #signed(): Term {
    const sign = this.#take('+', '-');
    let operand = this.#operand();
    if (this.#take('%')) operand = { kind: 'unary', symbol: '%', operand };
    return sign === '-' ? { kind: 'unary', symbol: sign, operand } : operand;
  }

  #operand(): Term {
    if (this.#sees('{')) throw unsupported('arrays in formulas are not supported');
    if (this.#take('(')) {
      const inner = this.#expression();
      this.#expect(')');
      return inner;
    }
    const token = this.#tokens.at(this.#at);
    if (!token || token.kind === 'symbol') throw this.#syntaxError();
    this.#at++;
    const { kind, text } = token;
    if (kind !== 'name')
      return { kind, text: unquote(kind === 'field' ? text.slice(1, -1) : text) };
    const name = text.toUpperCase();
    if (name === 'NULL' && !this.#sees('(')) return { kind: 'omitted' };
    return { kind: 'call', name, args: this.#arguments() };
  }

  #arguments(): Term[] {
    this.#expect('(');
    const args: Term[] = [];
    if (this.#take(')')) return args;
    do args.push(this.#sees(';', ')') ? { kind: 'omitted' } : this.#expression());
    while (this.#take(';'));
    this.#expect(')');
    return args;
  }
}

/** Reads an OpenFormula expression, in LibFormula's dialect. */
export function parseFormula(source: string): Term {
  return new Parser(unescapeUnicode(source)).formula();
}
