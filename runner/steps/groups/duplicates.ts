import { failed } from '../../errors.js';
import { expanded, flag, group } from '../../kettle/settings.js';
import type { Batch } from '../../rows/batch.js';
import type { Step } from '../../transformation/step.js';

export const duplicatesSetting = group({
  areRejected: flag('reject_duplicate_row'),
  description: expanded('error_description'),
});

type Duplicates = ReturnType<typeof duplicatesSetting.read>;

/** Sends a duplicate down the error hop. Undefined if duplicates are just dropped. */
export function compileRejection(
  step: Step<{ duplicates: Duplicates }>,
  keys: readonly string[],
  code: string,
): ((batch: Batch, row: number) => void) | undefined {
  const { areRejected, description } = step.settings.duplicates;
  if (!areRejected || !step.hasErrorHop) return undefined;
  const error = failed(description);
  const details = { code, fields: keys.join(',') || undefined };
  return (batch, row) => step.reject(batch, row, error, details);
}
