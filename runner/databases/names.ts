import { failed } from '../errors.js';
import type { Dialect } from './dialect.js';
import type { Traits } from './target.js';

const PLAIN = String.raw`[\w$#\u0080-\uffff]+`;
const IS_PLAIN = new RegExp(`^${PLAIN}$`);

/** Quotes the names of tables and columns where Kettle does. */
export class Names {
  readonly #dialect: Dialect;
  readonly #traits: Traits;
  readonly #isQuotedAlready: RegExp;

  constructor(dialect: Dialect, traits: Traits) {
    this.#dialect = dialect;
    this.#traits = traits;
    const [open, close] = dialect.quotes.map((mark) => `\\${mark}`);
    const part = `(?:${PLAIN}|${open}[^${close}]+${close})`;
    this.#isQuotedAlready = new RegExp(`^(?=.*${open})${part}(?:\\.${part})*$`);
  }

  quote(given: string): string {
    if (given === '') throw failed('a table or column has no name');
    const { forcedCase, quotesAll, keepsReservedCase } = this.#traits;
    const upper = given.toUpperCase();
    const name = forcedCase ? { lower: given.toLowerCase(), upper }[forcedCase] : given;
    if (this.#isQuotedAlready.test(name)) return name;
    const quoted = this.exact(name);
    if (this.#dialect.isReserved(upper)) {
      return keepsReservedCase ? quoted : this.#dialect.foldCase(quoted);
    }
    return quotesAll || !IS_PLAIN.test(name) ? quoted : name;
  }

  /** Always quoted, for a name that the server gave. */
  exact(name: string): string {
    const [open, close] = this.#dialect.quotes;
    return open + name.replaceAll(close, close + close) + close;
  }

  table(schema: string, table: string): string {
    const owner = schema || this.#traits.preferredSchema;
    const separator = this.#traits.doubleDot ? '..' : '.';
    return (owner ? this.quote(owner) + separator : '') + this.quote(table);
  }
}
