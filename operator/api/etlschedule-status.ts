import { z } from 'zod';
import { conditions } from './conditions.js';
import { count, text, time } from './kind.js';

const outcome = z.enum(['Succeeded', 'Failed', 'Missed', 'Skipped']);

const ledgerRange = z.object({
  from: text('The first tick, as a local date or time.'),
  to: text('The last tick.'),
  outcome: outcome.describe(
    'Of each tick. `Skipped` comes from `Forbid`, `Replace`, or deleting a run that waits.',
  ),
  schedule: text('The cron line that says which ticks lie between.'),
});

const tickFields = {
  tick: text('Its local date, with the time unless there is one tick a day.'),
  scheduledAt: time('The scheduled time.'),
};

const pastRun = z.object({
  ...tickFields,
  name: text('The EtlJob, which may be gone.'),
  phase: text('Its phase.'),
  finishedAt: time('When it ended.').optional(),
});

export const etlScheduleStatus = z
  .object({
    observedGeneration: count('The generation of the spec that the operator last saw.'),
    conditions: conditions('`Ready`; and `Reconciling` or `Stalled` while they hold.').optional(),
    active: z.array(z.string()).optional().describe('Up to 100 EtlJobs that wait or run.'),
    lastRun: pastRun.optional().describe('The run of the latest tick that had one.'),
    lastSuccess: pastRun.optional().describe('The run of the latest tick that succeeded.'),
    lastMissAt: time('When a tick was last found to be missed.').optional(),
    nextRun: z.object(tickFields).optional().describe('Absent while suspended.'),
    ledger: z.array(ledgerRange).optional().describe('How ticks ended, oldest first.'),
    forgottenUntil: text('The last tick that was dropped from a full ledger.').optional(),
    timetable: z
      .object({
        schedule: text('The cron line.'),
        timeZone: text('Its zone.'),
        since: time('Earlier ticks are run only on request.'),
        accountedUntil: time('Each tick up to here has an EtlJob, or is in the ledger.'),
      })
      .optional()
      .describe('What is in force. Absent while suspended.'),
  })
  .describe('How the ticks stand.');

export type EtlScheduleStatus = z.infer<typeof etlScheduleStatus>;
export type LedgerRange = z.infer<typeof ledgerRange>;
export type TickOutcome = z.infer<typeof outcome>;
export type PastRun = z.infer<typeof pastRun>;
