export const ZERO = 48;

/** Each number below 10,000 as four ASCII digits, to be stored as one little-endian word. */
const QUADS = new Uint32Array(10_000).map((_, value) => {
  const [high, low] = [(value / 100) | 0, value % 100];
  const digits = (high / 10) | 0 | ((high % 10) << 8) | (((low / 10) | 0) << 16);
  return (digits | ((low % 10) << 24)) + 0x30303030;
});

export function writeTwoDigits(value: number, target: DataView, offset: number): void {
  target.setUint16(offset, QUADS[value] >>> 16, true);
}

/**
 * Writes exactly `count` digits of a whole number that is not negative and has no more. With a
 * count below 4, it also overwrites the bytes that make up the four.
 */
export function writeDigits(value: number, count: number, target: DataView, at: number): number {
  if (count <= 4) {
    target.setUint32(at, QUADS[value | 0] >>> (32 - 8 * count), true);
    return at + count;
  }
  const high = Math.floor(value / 10_000);
  const end = writeDigits(high, count - 4, target, at);
  target.setUint32(end, QUADS[(value - high * 10_000) | 0], true);
  return end + 4;
}

/** Of a whole number below 10^16. Zero has none. */
export function countDigits(value: number): number {
  if (value < 100) return value < 1 ? 0 : value < 10 ? 1 : 2;
  if (value < 10_000) return value < 1000 ? 3 : 4;
  if (value < 1e6) return value < 1e5 ? 5 : 6;
  return value < 1e7 ? 7 : 7 + countDigits(Math.floor(value / 1e7));
}
