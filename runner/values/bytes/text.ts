const { fromCharCode } = String;

/** Half a pair, which UTF-8 cannot hold. */
export const LONE_SURROGATE = /\p{Surrogate}/u;

/** V8 joins strings up to this length into a flat one. */
const LONGEST_SHORT = 12;

/** UTF-8 as a string. Short ASCII is put together here, in half the time of a native call. */
export function decodeSpan(bytes: Buffer, start: number, end: number): string {
  let highBits = end - start > LONGEST_SHORT ? 0x80 : 0;
  for (let at = start; at < end && highBits < 0x80; at++) highBits |= bytes[at];
  if (highBits >= 0x80) return bytes.toString('utf8', start, end);
  let text = '';
  let at = start;
  for (; at + 4 <= end; at += 4) {
    text += fromCharCode(bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]);
  }
  if (end - at === 3) return text + fromCharCode(bytes[at], bytes[at + 1], bytes[at + 2]);
  if (end - at === 2) return text + fromCharCode(bytes[at], bytes[at + 1]);
  return at < end ? text + fromCharCode(bytes[at]) : text;
}
