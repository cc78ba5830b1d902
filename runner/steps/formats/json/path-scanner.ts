import { unsupported } from '../../../errors.js';
import { quote } from '../../../values/text.js';

/** A place in the text of a JSONPath. Patterns must be sticky. */
export class PathScanner {
  readonly #path: string;
  #at = 0;

  constructor(path: string) {
    this.#path = path;
  }

  get isAtEnd(): boolean {
    return this.#at === this.#path.length;
  }

  take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.#path) ?? undefined;
    if (match) this.#at = pattern.lastIndex;
    return match;
  }

  require(pattern: RegExp): RegExpExecArray {
    const match = this.take(pattern);
    if (!match) throw this.fault();
    return match;
  }

  takeQuoted(): string | undefined {
    return this.take(/\s*(['"])((?:\\.|(?!\1)[^\\])*)\1\s*/y)?.[2].replace(/\\(.)/g, '$1');
  }

  fault(): Error {
    const rest = this.isAtEnd ? 'its end' : quote(this.#path.slice(this.#at));
    return unsupported(`the JSONPath ${quote(this.#path)} cannot be read at ${rest}`);
  }
}
