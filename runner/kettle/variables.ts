import { failed } from '../errors.js';
import { LIMITS } from '../limits.js';

export type VariableValues = Record<string, string>;

/** How far a change reaches, from the job that runs the transformation upward. */
export type VariableScope = 'parent-job' | 'grand-parent-job' | 'root-job' | 'jvm';

export interface VariableChange {
  name: string;
  value: string;
  scope: VariableScope;
}

const DEEPEST_REFERENCE = 50;

/** A set of Kettle variables. Each job, transformation and step copy starts from its own copy. */
export class Variables {
  readonly #values: Map<string, string>;

  constructor(values: VariableValues = {}) {
    this.#values = new Map(Object.entries(values));
  }

  get(name: string): string | undefined {
    return this.#values.get(name);
  }

  set(name: string, value: string): void {
    this.#values.set(name, value);
  }

  unset(name: string): void {
    this.#values.delete(name);
  }

  with(values: VariableValues): Variables {
    return new Variables({ ...this.toRecord(), ...values });
  }

  toRecord(): VariableValues {
    return Object.fromEntries(this.#values);
  }

  /** Expands `%%A%%`, then `${A}`, then `$[41,42]`. What is undefined stays as written. */
  expand(text: string): string {
    return replaceBetween(this.expandNames(text), '$[', ']', charactersOfHex);
  }

  /** For text in which `$[…]` has a meaning of its own, such as a JSONPath. */
  expandNames(text: string): string {
    return this.#substitute(this.#substitute(text, '%%', '%%'), '${', '}');
  }

  #substitute(text: string, open: string, close: string, depth = 0): string {
    return replaceBetween(text, open, close, (name) => {
      const value = this.#values.get(name);
      if (value === undefined) return open + name + close;
      if (depth > DEEPEST_REFERENCE) throw failed(`the variable ${name} refers to itself`);
      return this.#substitute(value, open, close, depth + 1);
    });
  }
}

function replaceBetween(
  text: string,
  open: string,
  close: string,
  replace: (inside: string) => string,
): string {
  let result = '';
  let done = 0;
  for (let start = text.indexOf(open); start >= 0; start = text.indexOf(open, done)) {
    const end = text.indexOf(close, start + open.length);
    if (end < 0) break;
    result += text.slice(done, start) + replace(text.slice(start + open.length, end));
    done = end + close.length;
    if (result.length > LIMITS.expandedTextLength) {
      throw failed(`variables expand past the limit of ${LIMITS.expandedTextLength} characters`);
    }
  }
  return result + text.slice(done);
}

function charactersOfHex(list: string): string {
  const bytes = list.split(',').map((code) => (/^[\da-f]+$/i.test(code) ? parseInt(code, 16) : 0));
  return Buffer.from(bytes).toString();
}
