import { createHash, getHashes, type Hash } from 'node:crypto';
import { decode, encode, findCharset } from '../../values/charsets.js';
import { enumConstants, type JavaClasses } from './class.js';
import { JavaException } from './exceptions.js';
import { optionalString, signedBytes, stringOf, unsignedBytes } from './values.js';

class MessageDigest {
  readonly #algorithm: string;
  #hash: Hash;

  constructor(name: string) {
    this.#algorithm = name.toLowerCase().replace('-', '').replace(/^sha$/, 'sha1');
    if (!getHashes().includes(this.#algorithm))
      throw new JavaException('NoSuchAlgorithmException', name);
    this.#hash = createHash(this.#algorithm);
  }

  update(bytes: Int8Array | number, start: unknown = 0, length: unknown = Infinity): void {
    const all = typeof bytes === 'number' ? Int8Array.of(bytes) : bytes;
    this.#hash.update(all.subarray(Number(start), Number(start) + Number(length)));
  }

  digest(bytes?: Int8Array): Int8Array {
    if (bytes) this.update(bytes);
    const digest = signedBytes(this.#hash.digest());
    this.reset();
    return digest;
  }

  reset(): void {
    this.#hash = createHash(this.#algorithm);
  }
}

class Base64 {
  readonly #isUrlSafe: boolean;

  constructor(isUrlSafe: boolean) {
    this.#isUrlSafe = isUrlSafe;
  }

  encodeToString(bytes: Int8Array): string {
    const text = unsignedBytes(bytes).toString('base64');
    return this.#isUrlSafe ? text.replaceAll('+', '-').replaceAll('/', '_') : text;
  }

  encode(bytes: Int8Array): Int8Array {
    return signedBytes(Buffer.from(this.encodeToString(bytes)));
  }

  decode(source: string | Int8Array): Int8Array {
    const text = typeof source === 'string' ? source : unsignedBytes(source).toString();
    return signedBytes(Buffer.from(text, 'base64'));
  }
}

export function encodeUrl(text: unknown, charset?: unknown): string {
  const escape = (run: string) =>
    encode(run, optionalString(charset)).toString('hex').toUpperCase().replace(/../g, '%$&');
  return stringOf(text)
    .replace(/[^\w.* -]+/g, escape)
    .replaceAll(' ', '+');
}

function decodeUrl(text: unknown, charset?: unknown): string {
  const unescape = (run: string) =>
    decode(Buffer.from(run.replaceAll('%', ''), 'hex'), optionalString(charset));
  return stringOf(text)
    .replaceAll('+', ' ')
    .replace(/(%[\da-f]{2})+/gi, unescape);
}

const CHARSETS = ['US-ASCII', 'ISO-8859-1', 'UTF-8', 'UTF-16', 'UTF-16BE', 'UTF-16LE'];
const plain = new Base64(false);
const urlSafe = new Base64(true);

function digests(algorithm: string) {
  const hex = (source: string | Int8Array) => createHash(algorithm).update(source).digest('hex');
  return [`${algorithm}Hex`, hex] as const;
}

export const encodingClasses: JavaClasses = {
  'java.security.MessageDigest': {
    type: MessageDigest,
    statics: { getInstance: (name: unknown) => new MessageDigest(stringOf(name)) },
  },
  'java.util.Base64': {
    type: Base64,
    statics: {
      getEncoder: () => plain,
      getDecoder: () => plain,
      getUrlEncoder: () => urlSafe,
      getUrlDecoder: () => urlSafe,
    },
  },
  'java.net.URLEncoder': { statics: { encode: encodeUrl } },
  'java.net.URLDecoder': { statics: { decode: decodeUrl } },
  'java.nio.charset.Charset': {
    statics: {
      forName: (name: unknown) => findCharset(stringOf(name)).name,
      defaultCharset: () => findCharset().name,
    },
  },
  'java.nio.charset.StandardCharsets': {
    statics: Object.fromEntries(CHARSETS.map((name) => [name.replaceAll('-', '_'), name])),
  },
  'java.text.Normalizer': {
    statics: {
      normalize: (text: unknown, form: unknown) => stringOf(text).normalize(stringOf(form)),
    },
  },
  'java.text.Normalizer.Form': { statics: enumConstants(['NFC', 'NFD', 'NFKC', 'NFKD']) },
  'org.apache.commons.codec.digest.DigestUtils': {
    statics: Object.fromEntries(['md5', 'sha1', 'sha256', 'sha384', 'sha512'].map(digests)),
  },
  'org.apache.commons.codec.binary.Base64': {
    statics: {
      encodeBase64: (bytes: Int8Array) => plain.encode(bytes),
      encodeBase64String: (bytes: Int8Array) => plain.encodeToString(bytes),
      decodeBase64: (source: string | Int8Array) => plain.decode(source),
    },
  },
};
