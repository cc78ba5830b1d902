import type { Batch } from './batch.js';

/**
 * The writing end of a rowset. All batches have one layout. At least one is written, with no rows
 * if need be, so that the reader always learns the layout. Calls never overlap.
 */
export interface RowsetWriter {
  /** Waits while the rowset is full. One batch always fits, whatever its size. */
  write(batch: Batch): Promise<void>;
  end(): Promise<void>;
  /** The rows that the reader has yet to take, as a share of its capacity. It may pass 1. */
  readonly fill: number;
}

export interface RowsetReader {
  /** The next batch, or undefined after the last. Calls never overlap. */
  read(): Promise<Batch | undefined>;
}
