import type { Batch } from './batch.js';

/**
 * The writing end of a rowset. All batches have one layout. At least one is written, with no rows
 * if need be, so that the reader always learns the layout. Calls never overlap.
 */
export interface RowsetWriter {
  /** Waits while the rowset is full. One batch always fits, whatever its size. */
  write(batch: Batch): Promise<void>;
  end(): Promise<void>;
}

export interface RowsetReader {
  /** The next batch, or undefined after the last. Calls never overlap. */
  read(): Promise<Batch | undefined>;
}
