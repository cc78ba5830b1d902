// Tests on four bytes at once, held in a little-endian 32-bit word.

const ONES = 0x01010101;
const HIGH_BITS = 0x80808080 | 0;

export function repeated(byte: number): number {
  return Math.imul(byte, ONES);
}

/** The lowest bit that it sets, if any, is the high bit of the first byte below `bounds`' own. */
export function bytesBelow(word: number, bounds: number): number {
  return (word - bounds) & ~word & HIGH_BITS;
}

export function zeroBytesOf(word: number): number {
  return bytesBelow(word, ONES);
}

/** The position of the first byte that a test found. */
export function firstFound(found: number): number {
  return (31 - Math.clz32(found & -found)) >> 3;
}

/** Zero if no byte is above 9. */
export function bytesAboveNine(word: number): number {
  return ((word + 0x76767676) | word) & HIGH_BITS;
}

export function viewOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}
