import { EOL } from 'node:os';
import { parseProperties } from '../../../kettle/properties.js';
import { compileJavaText } from '../../../values/java-text.js';
import { hashText } from '../../../values/keys.js';

const FIRST_BUCKETS = 11;
const LOAD_FACTOR = 0.75;
const NAMED_ESCAPES: Record<string, string> = { '\t': 't', '\n': 'n', '\r': 'r', '\f': 'f' };

/** Java reads such a file as ISO-8859-1, and the last value of a key wins. */
export function loadProperties(bytes: Buffer): Map<string, string> {
  return new Map(parseProperties(bytes.toString('latin1').replace(/^\xef\xbb\xbf/, '')));
}

/** The order of a Java Hashtable. Kettle promises none, but its rows and files show this one. */
export function inHashtableOrder(properties: Map<string, string>): [string, string][] {
  const emptyBuckets = (count: number) =>
    Array.from({ length: count }, (): [string, string][] => []);
  let buckets = emptyBuckets(FIRST_BUCKETS);
  const insert = (pair: [string, string]) =>
    buckets[(hashText(pair[0]) & 0x7fffffff) % buckets.length].push(pair);
  const inOrder = () => buckets.flat().reverse();
  [...properties].forEach((pair, count) => {
    if (count >= Math.floor(buckets.length * LOAD_FACTOR)) {
      const earlier = inOrder();
      buckets = emptyBuckets(2 * buckets.length + 1);
      earlier.forEach(insert);
    }
    insert(pair);
  });
  return inOrder();
}

/** The bytes that Java writes: the comment, the date, then the pairs, all in ISO-8859-1. */
export function storeProperties(
  properties: Map<string, string>,
  comment: string,
  now: number,
): Buffer {
  const comments = (comment === '' ? [] : comment.split(/\r\n|\r|\n/)).map((line, index) =>
    index > 0 && /^[#!]/.test(line) ? line : `#${line}`,
  );
  const pairs = inHashtableOrder(properties).map(
    ([key, value]) => `${escape(key).replaceAll(' ', '\\ ')}=${escape(value).replace(/^ /, '\\ ')}`,
  );
  const lines = [...comments, `#${compileJavaText('Date')(now)}`, ...pairs, ''];
  return Buffer.from(lines.join(EOL).replace(/[\u0100-\uffff]/g, unicodeEscape), 'latin1');
}

function escape(text: string): string {
  return text
    .replace(/[\\=:#!\t\n\r\f]/g, (special) => `\\${NAMED_ESCAPES[special] ?? special}`)
    .replace(/[^ -~]/g, unicodeEscape);
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`;
}
