import fs from 'node:fs';
import { messageOf } from '../../errors.js';
import { decode, encode } from '../../values/charsets.js';
import type { ScriptHost } from '../host.js';
import type { JavaClasses } from './class.js';
import { JavaException } from './exceptions.js';
import { localPathOf } from './file.js';
import { formatText } from './printf.js';
import { createString, valueText } from './strings.js';
import {
  intOf,
  isNumber,
  JavaChar,
  optionalString,
  signedBytes,
  stringOf,
  unsignedBytes,
} from './values.js';

function opened<T>(open: () => T): T {
  try {
    return open();
  } catch (error) {
    throw new JavaException('FileNotFoundException', messageOf(error));
  }
}

/** It holds all of its bytes. */
class InputStream {
  #rest: Buffer;

  constructor(bytes: Buffer) {
    this.#rest = bytes;
  }

  available(): number {
    return this.#rest.length;
  }

  read(into?: Int8Array, start: unknown = 0, most: unknown = into?.length): number {
    if (this.available() === 0) return -1;
    if (!into) return this.take(1)[0];
    return this.take(intOf(most)).copy(unsignedBytes(into), intOf(start));
  }

  take(count = this.available()): Buffer {
    const taken = this.#rest.subarray(0, count);
    this.#rest = this.#rest.subarray(count);
    return taken;
  }

  close(): void {
    this.take();
  }
}

class Reader {
  readonly #text: string;
  #position = 0;

  constructor(text: string) {
    this.#text = text;
  }

  ready(): boolean {
    return this.#position < this.#text.length;
  }

  read(into?: unknown[]): number {
    if (!this.ready()) return -1;
    if (!into) return this.#text.charCodeAt(this.#position++);
    const count = Math.min(into.length, this.#text.length - this.#position);
    for (let i = 0; i < count; i++) into[i] = new JavaChar(this.read());
    return count;
  }

  readLine(): string | null {
    if (!this.ready()) return null;
    const line = Object.assign(/([^\r\n]*)(\r\n?|\n|$)/y, { lastIndex: this.#position });
    const [, text] = line.exec(this.#text)!;
    this.#position = line.lastIndex;
    return text;
  }

  close(): void {
    this.#position = this.#text.length;
  }
}

/** Each write goes to the file at once, so a script that never closes it loses nothing. */
class OutputStream {
  readonly #path: string;
  #isClosed = false;

  constructor(path: string, appends: boolean) {
    this.#path = path;
    opened(() => fs.writeFileSync(path, '', { flag: appends ? 'a' : 'w' }));
  }

  write(source: unknown, start: unknown = 0, count?: unknown): void {
    this.flush();
    const bytes = isNumber(source) ? Int8Array.of(intOf(source)) : (source as Int8Array);
    const end = count === undefined ? undefined : intOf(start) + intOf(count);
    fs.appendFileSync(this.#path, unsignedBytes(bytes.subarray(intOf(start), end)));
  }

  flush(): void {
    if (this.#isClosed) throw new JavaException('IOException', 'Stream closed');
  }

  close(): void {
    this.#isClosed = true;
  }
}

class Writer {
  readonly #stream: OutputStream;
  readonly #charset: string | null;

  constructor(stream: OutputStream, charset?: unknown) {
    this.#stream = stream;
    this.#charset = optionalString(charset);
  }

  print(value: unknown): void {
    this.#stream.write(signedBytes(encode(valueText(value), this.#charset)));
  }

  println(value: unknown = ''): void {
    this.print(`${valueText(value)}\n`);
  }

  printf(...args: unknown[]): void {
    this.print(formatText(...args));
  }

  newLine(): void {
    this.println();
  }

  write(source: unknown, ...range: unknown[]): void {
    if (isNumber(source)) return this.print(new JavaChar(intOf(source)));
    this.print(range.length === 0 ? source : createString(valueText(source).split(''), ...range));
  }

  append(text: unknown): this {
    this.print(text);
    return this;
  }

  flush(): void {
    this.#stream.flush();
  }

  close(): void {
    this.#stream.close();
  }
}

export function streamClasses(host: ScriptHost): JavaClasses {
  function openInput(file: unknown): InputStream {
    const path = localPathOf(stringOf(file), host);
    return new InputStream(opened(() => fs.readFileSync(path)));
  }
  const openOutput = (file: unknown, appends = false) =>
    new OutputStream(localPathOf(stringOf(file), host), appends);
  const readerOf = (stream: InputStream, charset?: unknown) =>
    new Reader(decode(stream.take(), optionalString(charset)));
  function writerOf(target: unknown, option?: unknown): Writer {
    if (target instanceof Writer) return target;
    const stream = target instanceof OutputStream ? target : openOutput(target, option === true);
    return new Writer(stream, typeof option === 'string' ? option : null);
  }
  const same = (inner: unknown) => inner;
  return {
    'java.io.InputStream': { type: InputStream },
    'java.io.FileInputStream': { type: InputStream, create: openInput },
    'java.io.ByteArrayInputStream': {
      type: InputStream,
      create: (bytes: Int8Array) => new InputStream(unsignedBytes(bytes)),
    },
    'java.io.BufferedInputStream': { type: InputStream, create: same },
    'java.io.Reader': { type: Reader },
    'java.io.InputStreamReader': { type: Reader, create: readerOf },
    'java.io.FileReader': { type: Reader, create: (file: unknown) => readerOf(openInput(file)) },
    'java.io.StringReader': { type: Reader, create: (text: unknown) => new Reader(stringOf(text)) },
    'java.io.BufferedReader': { type: Reader, create: same },
    'java.io.OutputStream': { type: OutputStream },
    'java.io.FileOutputStream': { type: OutputStream, create: openOutput },
    'java.io.BufferedOutputStream': { type: OutputStream, create: same },
    'java.io.Writer': { type: Writer },
    'java.io.OutputStreamWriter': { type: Writer, create: writerOf },
    'java.io.FileWriter': { type: Writer, create: writerOf },
    'java.io.PrintWriter': { type: Writer, create: writerOf },
    'java.io.BufferedWriter': { type: Writer, create: same },
  };
}
