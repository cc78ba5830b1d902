import { isUtf8 } from 'node:buffer';
import { findCharset, iconv, type Charset } from '../values/charsets.js';

const BYTE_ORDER_MARKS = [
  { mark: Buffer.from([0xef, 0xbb, 0xbf]), encoding: 'UTF-8' },
  { mark: Buffer.from([0xff, 0xfe, 0, 0]), encoding: 'UTF-32LE' },
  { mark: Buffer.from([0, 0, 0xfe, 0xff]), encoding: 'UTF-32BE' },
  { mark: Buffer.from([0xff, 0xfe]), encoding: 'UTF-16LE' },
  { mark: Buffer.from([0xfe, 0xff]), encoding: 'UTF-16BE' },
];
const LONGEST_MARK = 4;
/** In GB18030, Big5 and their kin, a lower byte is always a whole character. */
const LEAST_TRAIL_BYTE = 0x30;
const MOST_HELD_BYTES = 1 << 20;

type Transcoder = (chunk?: Buffer) => Buffer;

/**
 * A text file's bytes as valid UTF-8. As in Kettle's text steps, a byte order mark is dropped and
 * overrules the encoding, and bytes that the encoding lacks become U+FFFD, which `onInvalid` hears.
 */
export async function* toUtf8(
  chunks: AsyncIterable<Buffer>,
  charset: Charset,
  onInvalid: () => void,
): AsyncGenerator<Buffer> {
  let head: Buffer = Buffer.alloc(0);
  let transcode: Transcoder | undefined;
  const begin = () => {
    const found = BYTE_ORDER_MARKS.find(({ mark }) => mark.equals(head.subarray(0, mark.length)));
    const actual = found ? findCharset(found.encoding) : charset;
    head = head.subarray(found?.mark.length);
    return actual.isUtf8 ? validating(onInvalid) : decoding(actual, onInvalid);
  };
  for await (const chunk of chunks) {
    if (transcode) {
      yield transcode(chunk);
    } else if ((head = Buffer.concat([head, chunk])).length >= LONGEST_MARK) {
      yield (transcode = begin())(head);
    }
  }
  if (!transcode) yield (transcode = begin())(head);
  yield transcode();
}

function validating(onInvalid: () => void): Transcoder {
  let held: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const bytes = chunk && held.length === 0 ? chunk : Buffer.concat([held, chunk ?? Buffer.of()]);
    const whole = bytes.subarray(0, chunk && lastCharacterStart(bytes));
    held = bytes.subarray(whole.length);
    if (isUtf8(whole)) return whole;
    onInvalid();
    return Buffer.from(whole.toString());
  };
}

/** Where a last character of several bytes begins, since the next chunk may hold its rest. */
function lastCharacterStart(bytes: Buffer): number {
  for (let at = bytes.length - 1; at >= bytes.length - 3 && bytes[at] >= 0x80; at--) {
    if (bytes[at] >= 0xc0) return at;
  }
  return bytes.length;
}

function decoding({ name }: Charset, onInvalid: () => void): Transcoder {
  const decoder = iconv().getDecoder(name, {
    defaultEncoding: name === 'utf32' ? 'utf32be' : 'utf16be',
  });
  let held: Buffer = Buffer.alloc(0);
  return (chunk) => {
    const bytes = Buffer.concat([held, chunk ?? Buffer.of()]);
    // iconv-lite drops a character of output when a chunk cuts one that needs a surrogate pair.
    const cut = bytes.findLastIndex((byte) => byte < LEAST_TRAIL_BYTE) + 1;
    const whole = chunk && bytes.length - cut < MOST_HELD_BYTES ? bytes.subarray(0, cut) : bytes;
    held = bytes.subarray(whole.length);
    const text = decoder.write(whole) + (chunk ? '' : (decoder.end() ?? ''));
    if (text.includes('\ufffd')) onInvalid();
    return Buffer.from(text);
  };
}

/** Encodes a file's text piece by piece, so that a byte order mark comes only once. */
export function createTextEncoder(charset: Charset, isAtStart = true): (text: string) => Buffer {
  const markBytes = 2 * charset.encode('a').length - charset.encode('aa').length;
  let skip = isAtStart ? 0 : markBytes;
  return (text) => {
    const bytes = charset.encode(text).subarray(skip);
    if (text !== '') skip = markBytes;
    return bytes;
  };
}
