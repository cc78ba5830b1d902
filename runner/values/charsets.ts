import { createRequire } from 'node:module';
import type Iconv from 'iconv-lite';
import { unsupported } from '../errors.js';
import { valueDefaults } from './defaults.js';

export interface Charset {
  /** The name under which iconv-lite knows it, for its stream functions. */
  readonly name: string;
  readonly isUtf8: boolean;
  /** As in Java, a byte order mark is dropped only by UTF-16 and UTF-32. */
  readonly decode: (bytes: Uint8Array) => string;
  /** As in Java, UTF-16 is big-endian and starts with a byte order mark. */
  readonly encode: (text: string) => Buffer;
}

/** Java's names that iconv-lite lacks or reads otherwise, without case and punctuation. */
const ALIASES: Readonly<Record<string, string>> = {
  unicode: 'utf16',
  unicodebig: 'utf16',
  unicodebigunmarked: 'utf16be',
  unicodelittle: 'utf16lebom',
  unicodelittleunmarked: 'utf16le',
  '88591': 'iso88591',
  iso885915fdis: 'iso885915',
  ms874: 'windows874',
  ms950: 'cp950',
  ms949: 'cp949',
  mswin936: 'cp936',
  ibm00858: 'cp858',
  maccentraleurope: 'maccenteuro',
};

let library: typeof Iconv | undefined;

/** iconv-lite, loaded on first use. */
export function iconv(): typeof Iconv {
  return (library ??= createRequire(import.meta.url)('iconv-lite') as typeof Iconv);
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

const UTF8: Charset = {
  name: 'utf8',
  isUtf8: true,
  decode: (bytes) => asBuffer(bytes).toString(),
  encode: (text) => Buffer.from(text),
};

/** Finds a charset by any of Java's names for it; with no name, the default one. */
export function findCharset(javaName?: string | null): Charset {
  const given = javaName || valueDefaults().encoding;
  const plain = given.toLowerCase().replace(/^x-|[^a-z0-9]/g, '');
  if (plain === 'utf8') return UTF8;
  const alias = Object.hasOwn(ALIASES, plain) ? ALIASES[plain] : plain;
  const name = alias.replace(/bom$/, '');
  const known: boolean = !/^(hex|base64|binary)$/.test(name) && iconv().encodingExists(name);
  if (!known) throw unsupported(`the encoding "${given}" is not supported`);
  const marked = name === 'utf16' || name !== alias;
  const eitherOrder = name === 'utf16' || name === 'utf32';
  const written = eitherOrder ? `${name}be` : name;
  const defaultEncoding = name === 'utf32' ? 'utf32be' : 'utf16be';
  const reading = { stripBOM: marked || eitherOrder, defaultEncoding } as const;
  return {
    name,
    isUtf8: false,
    decode: (bytes) => iconv().decode(asBuffer(bytes), name, reading),
    encode: (text) => iconv().encode(text, written, { addBOM: marked && text !== '' }),
  };
}

export function decode(bytes: Uint8Array, charset?: string | null): string {
  return findCharset(charset).decode(bytes);
}

export function encode(text: string, charset?: string | null): Buffer {
  return findCharset(charset).encode(text);
}
