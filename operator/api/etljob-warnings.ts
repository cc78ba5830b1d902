import { z } from 'zod';

/** What may be wrong with a run that Kettle counts as a success. */
export const runWarning = z.enum(['FailedEntries', 'RejectedRows', 'NoData', 'LogNotArchived']);

export type RunWarning = z.infer<typeof runWarning>;
