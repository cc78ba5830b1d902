import { crc32 } from 'node:zlib';

const ADLER_MODULUS = 65_521;

function adler32(bytes: Uint8Array, previous = 1): number {
  let low = previous & 0xffff;
  let high = previous >>> 16;
  for (const byte of bytes) {
    low = (low + byte) % ADLER_MODULUS;
    high = (high + low) % ADLER_MODULUS;
  }
  return high * 0x10000 + low;
}

/** Each takes the sum of what came before, so that long input can come in pieces. */
export const CHECKSUMS: Record<
  'CRC32' | 'ADLER32',
  (bytes: Uint8Array, previous?: number) => number
> = { CRC32: crc32, ADLER32: adler32 };
