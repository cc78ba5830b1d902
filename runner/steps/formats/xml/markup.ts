import { failed } from '../../../errors.js';
import { findCharset } from '../../../values/charsets.js';
import { rememberLast } from '../../../values/remember.js';
import { quote } from '../../../values/text.js';

const NAME = /^[\p{L}\p{Nl}_:][\p{L}\p{N}\p{M}_:.·-]*$/u;
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u;
const ENTITIES: Partial<Record<string, string>> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
};

export interface Escaper {
  text: (text: string) => string;
  attribute: (text: string) => string;
}

/** Which characters one of Java's XML writers escapes, and how it numbers them. */
interface Dialect {
  text: RegExp;
  attribute: RegExp;
  reference(code: number): string;
}

const DIALECTS = {
  transformer: {
    text: /[&<>\r\x7f-\x9f\u{10000}-\u{10ffff}]/gu,
    attribute: /[&<>"\t\n\r\u{10000}-\u{10ffff}]/gu,
    reference: (code) => `&#${code};`,
  },
  woodstox: {
    text: /[&<\r]|(?<=^|\])>/g,
    attribute: /[&<"\t\n\r]/g,
    reference: (code) => `&#x${code.toString(16)};`,
  },
  dom4j: { text: /[&<>]/g, attribute: /[&<>"]/g, reference: (code) => `&#${code};` },
} satisfies Record<string, Dialect>;

/** A character that the encoding lacks becomes a reference; one that XML lacks is an error. */
export function createEscaper(writer: keyof typeof DIALECTS, encoding = 'UTF-8'): Escaper {
  const dialect: Dialect = DIALECTS[writer];
  const charset = findCharset(encoding);
  const escapeOne = (one: string) => ENTITIES[one] ?? dialect.reference(one.codePointAt(0) ?? 0);
  const encodable = rememberLast((one: string) =>
    charset.decode(charset.encode(one)) === one ? one : escapeOne(one),
  );
  const escaping = (special: RegExp) => (text: string) => {
    const forbidden = NOT_XML.exec(text)?.[0];
    if (forbidden) throw failed(`XML cannot hold the character ${quote(forbidden)}`);
    const escaped = text.replace(special, escapeOne);
    return charset.isUtf8 ? escaped : escaped.replace(/\P{ASCII}/gu, (one) => encodable(one));
  };
  return { text: escaping(dialect.text), attribute: escaping(dialect.attribute) };
}

export function requireXmlName(name: string): string {
  if (!NAME.test(name)) throw failed(`${quote(name)} cannot name an XML element or attribute`);
  return name;
}

/** The declaration that Java writes before a document that was built in memory. */
export function documentDeclaration(encoding: string): string {
  return `<?xml version="1.0" encoding="${encoding}" standalone="no"?>`;
}

export type Attribute = readonly [name: string, escapedValue: string];

/** Java's DOM keeps attributes by name, and its writer puts namespace declarations first. */
export function inDomOrder(attributes: Iterable<Attribute>): Attribute[] {
  const rank = (name: string) => Number(!name.startsWith('xmlns'));
  return [...attributes].sort(([a], [b]) => rank(a) - rank(b) || (a < b ? -1 : 1));
}

export function writeElement(name: string, attributes: readonly Attribute[], content: string) {
  const start = name + attributes.map(([key, value]) => ` ${key}="${value}"`).join('');
  return content === '' ? `<${start}/>` : `<${start}>${content}</${name}>`;
}
