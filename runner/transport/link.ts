import type { Failure } from '../errors.js';
import type { RowsetReader, RowsetWriter } from '../rows/rowset.js';

/**
 * Why a run ends early. `abort` halts every step and `safe` halts only the sources; after either,
 * the run finishes and succeeds. After `error` nothing is finished. It is `lost` where a fragment
 * or the way to it went missing, so that the transformation itself is not at fault.
 */
export type Stop =
  { kind: 'error'; failure: Failure; lost?: true } | { kind: 'abort' } | { kind: 'safe' };

export type Barrier = 'initialised' | 'drained';

export interface RowsetAddress {
  /** Unique in a plan. */
  id: number;
  /** How many rows it holds before the writer waits. */
  capacity: number;
  /** The fragments at its ends. */
  writerFragment: number;
  readerFragment: number;
}

/** How a fragment reaches the others of its run. Waits reject with the reason of their signal. */
export interface FragmentLink {
  openWriter(rowset: RowsetAddress, signal: AbortSignal): RowsetWriter;
  openReader(rowset: RowsetAddress, signal: AbortSignal): RowsetReader;
  /** Resolves once every fragment has reached the barrier. */
  reach(barrier: Barrier, signal: AbortSignal): Promise<void>;
  /** Tells every other fragment. */
  announceStop(stop: Stop): void;
  /** The listener also hears of a stop that was announced earlier, and of a broken link. */
  onStop(listener: (stop: Stop) => void): void;
}
