import type { Database } from '../../../databases/database.js';
import type { Batch } from '../../../rows/batch.js';
import type { Step } from '../../../transformation/step.js';

/**
 * Runs work on the database for one input row. If that fails the row is rejected, and undefined
 * is given. A lost connection is no fault of the row's, and fails the step.
 */
export async function tryForRow<T>(
  step: Step,
  database: Database,
  [batch, row]: [Batch, number],
  errorCode: string,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await database.inTurn(step.hasErrorHop ? () => database.attempt(work) : work);
  } catch (error) {
    if (!database.isUsable) throw error;
    step.reject(batch, row, error, { code: errorCode });
    return undefined;
  }
}
