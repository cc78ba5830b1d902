import type { Batch } from '../../rows/batch.js';
import type { Step } from '../../transformation/step.js';

/** If the work fails on the batch last read, it is tried on each row alone, to name the row. */
export function namingRow<T>(step: Step, batch: Batch, work: (batch: Batch) => T): T {
  try {
    return work(batch);
  } catch (error) {
    let row = 0;
    try {
      for (; row < batch.length; row++) work(batch.slice(row, row + 1));
    } catch (ownError) {
      step.reject(batch, row, ownError);
    }
    throw error;
  }
}
