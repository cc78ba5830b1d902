import { repeated, zeroBytesOf } from '../../../values/bytes/words.js';
import type { ByteSink } from '../../../values/bytes/byte-sink.js';

export interface Enclosing {
  separator: string;
  enclosure: string;
  /** Which Strings are enclosed: all, those that hold the separator or enclosure, or none. */
  encloses: 'always' | 'when needed' | 'never';
}

/** No UTF-8 holds it. */
const NO_BYTE = 0xff;

/** Copies a String as it is. Each way writes nothing and gives false if it needs a closer look. */
export class TextCopier {
  readonly #sink: ByteSink;
  /** The first bytes of the marks that matter. */
  readonly #quote: number = NO_BYTE;
  readonly #separator: number = NO_BYTE;
  readonly #alwaysEncloses: boolean;
  readonly #hasLongMarks: boolean;

  constructor({ separator, enclosure, encloses }: Enclosing, sink: ByteSink) {
    const quote = Buffer.from(encloses === 'never' ? '' : enclosure);
    const mark = Buffer.from(quote.length > 0 && encloses === 'when needed' ? separator : '');
    this.#sink = sink;
    this.#quote = quote[0] ?? NO_BYTE;
    this.#separator = mark[0] ?? NO_BYTE;
    this.#alwaysEncloses = quote.length > 0 && encloses === 'always';
    this.#hasLongMarks = quote.length > 1 || mark.length > 1;
  }

  /** It copies words, so the source must go on for three bytes past `end`. */
  copyBytes(source: DataView, start: number, end: number): boolean {
    const sink = this.#sink;
    sink.reserve(end - start + 4);
    const { view, length } = sink;
    const quotes = repeated(this.#quote);
    const separators = repeated(this.#separator);
    let found = 0;
    let from = start;
    let to = length;
    for (; from + 4 < end; from += 4, to += 4) {
      const word = source.getInt32(from, true);
      view.setInt32(to, word, true);
      found |= zeroBytesOf(word ^ quotes) | zeroBytesOf(word ^ separators);
    }
    const last = source.getInt32(from, true);
    view.setInt32(to, last, true);
    const beyond = 8 * (from + 4 - end);
    found |= (zeroBytesOf(last ^ quotes) | zeroBytesOf(last ^ separators)) << beyond;
    if (found !== 0 || this.#alwaysEncloses) return this.#enclose(source, start, end);
    sink.length = length + end - start;
    return true;
  }

  #enclose(source: DataView, start: number, end: number): boolean {
    if (this.#hasLongMarks) return false;
    const sink = this.#sink;
    sink.reserve(2 * (end - start) + 2);
    const { bytes } = sink;
    const quote = this.#quote;
    let to = sink.length;
    bytes[to++] = quote;
    for (let from = start; from < end; from++) {
      const byte = source.getUint8(from);
      bytes[to++] = byte;
      if (byte === quote) bytes[to++] = quote;
    }
    bytes[to++] = quote;
    sink.length = to;
    return true;
  }

  copyText(text: string): boolean {
    if (this.#alwaysEncloses && this.#hasLongMarks) return false;
    const sink = this.#sink;
    const { length } = text;
    sink.reserve(length + 2);
    const { bytes } = sink;
    const quote = this.#quote;
    const separator = this.#separator;
    let to = sink.length;
    if (this.#alwaysEncloses) bytes[to++] = quote;
    for (let at = 0; at < length; at++) {
      const code = text.charCodeAt(at);
      if (code >= 128 || code === quote || code === separator) return false;
      bytes[to++] = code;
    }
    if (this.#alwaysEncloses) bytes[to++] = quote;
    sink.length = to;
    return true;
  }
}
