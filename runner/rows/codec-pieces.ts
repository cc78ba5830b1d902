import type { DescField } from '@bufbuild/protobuf';
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';

/**
 * An encoded message whose parts are not yet joined. Protobuf's own writer copies a column again
 * for each message around it, which cost more than all other work on a hop.
 */
export type Pieces = Uint8Array[];

export function sizeOf(pieces: Pieces): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

/** A field that holds bytes or a message. */
export function delimited(field: DescField, content: Pieces): Pieces {
  const head = new BinaryWriter().tag(field.number, WireType.LengthDelimited);
  return [head.uint32(sizeOf(content)).finish(), ...content];
}

/** In memory of its own, so that it can move to another thread. */
export function join(pieces: Pieces): Uint8Array {
  const whole = Buffer.allocUnsafeSlow(sizeOf(pieces));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
