import { encode } from './charsets.js';

/** Text for a query or a form, as Java's URLEncoder writes it. */
function encodeFormText(text: string, charset?: string | null): string {
  const escape = (run: string) =>
    encode(run, charset).toString('hex').toUpperCase().replace(/../g, '%$&');
  return text.replace(/[^\w.* -]+/g, escape).replaceAll(' ', '+');
}

/** A pair with a null value is written as its name alone. */
export function encodeForm(pairs: readonly [string, string | null][], charset: string): string {
  const encodePair = (pair: [string, string | null]) =>
    pair.flatMap((text) => (text === null ? [] : encodeFormText(text, charset))).join('=');
  return pairs.map(encodePair).join('&');
}
