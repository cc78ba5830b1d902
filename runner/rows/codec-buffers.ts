import { failed, messageOf } from '../errors.js';

/** Throws unless something that must hold of encoded rows does. */
export function ensure(holds: boolean, fault: string): asserts holds {
  if (!holds) throw new Error(fault);
}

/** Runs a decoder, and gives whatever it throws one form. */
export function decoding<T>(what: string, decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    throw failed(`${what} is damaged: ${messageOf(error)}`);
  }
}

/** The same memory, not a copy. */
export function bufferOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer {
  return Buffer.from(buffer, byteOffset, byteLength);
}

/** A copy, since the bytes may lie at any alignment. */
function aligned(bytes: Uint8Array, itemSize: number): ArrayBuffer {
  ensure(bytes.length % itemSize === 0, 'an array ends inside an item');
  return new Uint8Array(bytes).buffer;
}

export function float64sOf(bytes: Uint8Array): Float64Array {
  return new Float64Array(aligned(bytes, Float64Array.BYTES_PER_ELEMENT));
}

export function int32sOf(bytes: Uint8Array): Int32Array {
  return new Int32Array(aligned(bytes, Int32Array.BYTES_PER_ELEMENT));
}
