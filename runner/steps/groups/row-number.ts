import { locate } from '../../errors.js';
import type { Batch } from '../../rows/batch.js';
import type { Step } from '../../transformation/step.js';

/** The place, from 1, of a row of the batch last read among all that the step has read. */
export function rowNumberOf(step: Step, batch: Batch, row: number): number {
  return step.metrics.read - batch.length + row + 1;
}

/** If the work fails on the batch last read, it is tried on each row alone, to name the row. */
export function namingRow<T>(step: Step, batch: Batch, work: (batch: Batch) => T): T {
  try {
    return work(batch);
  } catch (error) {
    let row = 0;
    try {
      for (; row < batch.length; row++) work(batch.slice(row, row + 1));
    } catch (ownError) {
      throw locate(ownError, { row: rowNumberOf(step, batch, row) });
    }
    throw error;
  }
}
