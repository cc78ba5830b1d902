import { failed } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';
import { doubleToString } from '../../../values/digits.js';
import { quote } from '../../../values/text.js';
import { ExactNumber, type Json, type JsonObject } from './json-value.js';

const NUMBER = /^-?\d+(\.\d*)?([eE][+-]?\d+)?$/;
/** Kettle reads a longer number with all its digits, and a shorter one as a double. */
const DOUBLE_LENGTH = 18;
const WORDS = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
]);
const ESCAPES: Partial<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const BARE_VALUE = /[^,:{}[\]"\r\n]*/y;
const BACKSLASH = 92;

/**
 * JSON as leniently as Kettle reads it: single quotes, bare words, spare commas, and no comma
 * between an array's items. Text after the end of the document is an error, where Kettle drops it.
 */
export function parseJson(text: string): Json {
  return new JsonParser(text).document();
}

function readBareValue(word: string): Json {
  const match = NUMBER.exec(word);
  if (!match) return WORDS.has(word) ? (WORDS.get(word) as Json) : word;
  const value = Number(word);
  if (match[1] === undefined && match[2] === undefined) {
    return Number.isSafeInteger(value) ? value + 0 : new ExactNumber(word);
  }
  if (word.length > DOUBLE_LENGTH || !Number.isFinite(value)) return new ExactNumber(word);
  return Number.isInteger(value) ? new ExactNumber(doubleToString(value)) : value;
}

class JsonParser {
  readonly #text: string;
  #at: number;

  constructor(text: string) {
    this.#text = text;
    this.#at = Number(text.startsWith('\ufeff'));
  }

  document(): Json {
    const value = this.#value(0);
    if (this.#peek() !== undefined) throw this.#expected('the end of the document');
    return value;
  }

  #peek(): string | undefined {
    while (this.#text.charCodeAt(this.#at) <= 32) this.#at++;
    return this.#text[this.#at];
  }

  #value(depth: number): Json {
    if (depth > LIMITS.documentDepth) throw this.#expected(`at most ${depth - 1} levels`);
    const first = this.#peek();
    if (first === '{') return this.#object(depth + 1);
    if (first === '[') return this.#array(depth + 1);
    return first === '"' || first === "'" ? this.#string(first) : readBareValue(this.#word());
  }

  #object(depth: number): JsonObject {
    const members: JsonObject = new Map();
    for (this.#at++; this.#hasMore('}', members.size);) {
      const first = this.#peek();
      const name = first === '"' || first === "'" ? this.#string(first) : this.#word();
      if (this.#peek() !== ':') throw this.#expected('":"');
      this.#at++;
      members.set(name, this.#value(depth));
    }
    return members;
  }

  #array(depth: number): Json[] {
    const items: Json[] = [];
    for (this.#at++; this.#hasMore(']', items.length);) items.push(this.#value(depth));
    return items;
  }

  #hasMore(end: string, count: number): boolean {
    let next = this.#peek();
    const startsItem = end === ']' && next !== undefined && '{["'.includes(next);
    if (count > 0 && next !== ',' && next !== end && !startsItem)
      throw this.#expected(`"," or "${end}"`);
    for (; next === ','; next = this.#peek()) this.#at++;
    if (next === end) this.#at++;
    return next !== end;
  }

  #word(): string {
    BARE_VALUE.lastIndex = this.#at;
    BARE_VALUE.test(this.#text);
    const word = this.#text.slice(this.#at, BARE_VALUE.lastIndex).trimEnd();
    if (word === '' || /\/[/*]/.test(word)) throw this.#expected('a value');
    this.#at = BARE_VALUE.lastIndex;
    return word;
  }

  #string(mark: string): string {
    const text = this.#text;
    const end = mark.charCodeAt(0);
    let result = '';
    let from = this.#at + 1;
    for (let at = from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === end) {
        this.#at = at + 1;
        return result + text.slice(from, at);
      }
      if (code !== BACKSLASH) continue;
      result += text.slice(from, at) + this.#unescape(++at);
      if (text[at] === 'u') at += 4;
      from = at + 1;
    }
    throw this.#expected('a string that ends');
  }

  #unescape(at: number): string {
    const letter = this.#text.charAt(at);
    if (letter !== 'u') return ESCAPES[letter] ?? letter;
    const digits = this.#text.slice(at + 1, at + 5);
    if (!/^[\da-f]{4}$/i.test(digits)) throw this.#expected('four hexadecimal digits after \\u');
    return String.fromCharCode(parseInt(digits, 16));
  }

  #expected(what: string): Error {
    const lines = this.#text.slice(0, this.#at).split('\n');
    const place = `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
    const rest = this.#text.slice(this.#at, this.#at + 20);
    const found = rest === '' ? 'the text ends' : `found ${quote(rest)}`;
    return failed(`this is not JSON: expected ${what} at ${place}, but ${found}`);
  }
}
