import { doubleToString } from '../../../values/digits.js';

/** A number that a JavaScript one cannot stand for: `2.0`, or one with too many digits. */
export class ExactNumber {
  /** As Java prints it. */
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** A Map keeps its members in order even if their names are numbers. */
export type JsonObject = Map<string, Json>;
export type Json = null | boolean | number | string | ExactNumber | Json[] | JsonObject;

// eslint-disable-next-line no-control-regex
const ESCAPED = /["\\/\x00-\x1f\x7f-\x9f\u2000-\u20ff]/g;

function escape(character: string): string {
  if ('"\\\b\f\n\r\t'.includes(character)) return JSON.stringify(character).slice(1, -1);
  if (character === '/') return '\\/';
  return `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** With the escapes of Kettle's JSON libraries, which are more than JSON needs. */
export function quoteJson(text: string): string {
  return `"${text.replace(ESCAPED, escape)}"`;
}

export function writeJson(value: Json): string {
  if (typeof value === 'string') return quoteJson(value);
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return doubleToString(value);
  if (value instanceof ExactNumber) return value.text;
  if (Array.isArray(value)) return `[${value.map(writeJson).join(',')}]`;
  if (!(value instanceof Map)) return String(value);
  const members = [...value].map(([name, member]) => `${quoteJson(name)}:${writeJson(member)}`);
  return `{${members.join(',')}}`;
}
