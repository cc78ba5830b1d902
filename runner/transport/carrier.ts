import type { Barrier, Stop } from './link.js';

// What a fragment and its carrier tell each other. The carrier runs in another thread.

export interface FrameMessage {
  kind: 'frame';
  rowset: number;
  /** The fragment of the reader. */
  to: number;
  sequence: number;
  /** An encoded Frame, in a buffer of its own, which is transferred. */
  bytes: Uint8Array;
}

export interface CreditMessage {
  kind: 'credit';
  rowset: number;
  /** The fragment of the writer. */
  to: number;
  /** How many frames the reader has taken in all, so a lost or repeated credit does no harm. */
  frames: number;
}

interface StopMessage {
  kind: 'stop';
  stop: Stop;
}

export type ToCarrier =
  FrameMessage | CreditMessage | StopMessage | { kind: 'reach'; barrier: Barrier };

export type FromCarrier =
  | Pick<FrameMessage, 'kind' | 'rowset' | 'bytes'>
  | Omit<CreditMessage, 'to'>
  | StopMessage
  | { kind: 'passed'; barrier: Barrier };

/** The transfer list that moves a message's bytes to another thread with no copy. */
export function buffersOf(message: ToCarrier | FromCarrier): ArrayBuffer[] {
  return message.kind === 'frame' ? [message.bytes.buffer as ArrayBuffer] : [];
}

export function lostStop(cause: string): Stop {
  return { kind: 'error', failure: { code: 'Failed', cause }, lost: true };
}
