import type { ByteSink } from '../../values/bytes/byte-sink.js';

/** Small, so that the server is at work on one piece while the next is being made. */
const PIECE_BYTES = 32 * 1024;

/** It must be done with the piece when it returns. */
export type SendPiece = (piece: Buffer) => void;

export function sendIfFull(sink: ByteSink, send: SendPiece): void {
  if (sink.length >= PIECE_BYTES) send(sink.take());
}
