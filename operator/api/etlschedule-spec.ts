import { z } from 'zod';
import { etlJobSpec } from './etljob-spec.js';
import { keyedBy, reference, seconds, text, textMap } from './kind.js';

export const OFFSET = /^([-+]\d{1,4}(y|mo|w|d|h|min))+$/;

export const SCHEDULE_DEFAULTS = {
  timeZone: 'UTC',
  concurrencyPolicy: 'Queue',
  startingDeadlineSeconds: 600,
  afterTimeoutSeconds: 86_400,
  successfulRunsHistoryLimit: 3,
  failedRunsHistoryLimit: 7,
} as const;

const timeValue = z.object({
  mask: z.string().min(1).max(256).describe('A Java date mask, such as `yyyy-MM-dd`.'),
  startOf: z
    .enum(['Day', 'Week', 'Month', 'Year'])
    .optional()
    .describe('Go back to the start of this period first. A week starts on Monday.'),
  offset: z
    .string()
    .max(64)
    .regex(OFFSET)
    .optional()
    .describe('Then move by `y`, `mo`, `w`, `d`, `h` and `min`, as in `-1d` or `-1mo+14d`.'),
});

const timeParameter = z.object({ name: text("The parameter's name."), ...timeValue.shape });

const timeArgument = z.object({
  position: z.int().min(1).max(10).describe('Which argument, from 1.'),
  ...timeValue.shape,
});

const historyLimit = (description: string) =>
  z.int().min(0).max(1000).optional().describe(description);

const template = z.object({
  metadata: z
    .object({
      labels: textMap('Labels.').optional(),
      annotations: textMap('Annotations.').optional(),
    })
    .optional()
    .describe('Put on each EtlJob.'),
  spec: etlJobSpec.describe('The spec of an [EtlJob](etljob.md).'),
});

export const etlScheduleSpec = z
  .object({
    schedule: z
      .string()
      .max(256)
      .regex(/^\s*(@[a-z]+|\S+(\s+\S+){4})\s*$/)
      .describe('A cron line of five fields, or a name such as `@daily`.'),
    timeZone: text(
      'The zone of `schedule` and of time values, and the default for runs. Default: UTC.',
    ).optional(),
    suspend: z.boolean().optional().describe('Let ticks pass. They do not count as missed.'),
    concurrencyPolicy: z
      .enum(['Queue', 'Forbid', 'Replace', 'Allow'])
      .optional()
      .describe('What a tick does while an earlier run goes on. Default: `Queue`.'),
    startingDeadlineSeconds: seconds(
      'A tick that has no EtlJob after this long is missed. Default: 600.',
      10,
    ).optional(),
    catchUp: z
      .object({ limit: z.int().min(1).max(100).describe('Run at most this many: the latest.') })
      .optional()
      .describe('Run the ticks that were missed during an outage.'),
    after: z
      .array(reference('An EtlSchedule.'))
      .max(32)
      .meta({
        description: 'Each run waits until these schedules have succeeded for the same day.',
        ...keyedBy('name'),
      })
      .optional(),
    afterTimeoutSeconds: seconds(
      'A tick that has waited this long for `after` is missed. Default: a day.',
    ).optional(),
    timeParameters: z
      .array(timeParameter)
      .max(64)
      .meta({ description: 'Parameters made from the scheduled time.', ...keyedBy('name') })
      .optional(),
    timeArguments: z
      .array(timeArgument)
      .max(10)
      .meta({ description: 'Arguments made from the scheduled time.', ...keyedBy('position') })
      .optional(),
    pinClock: z.boolean().optional().describe('Steps and scripts see the scheduled time as now.'),
    successfulRunsHistoryLimit: historyLimit('How many succeeded EtlJobs to keep. Default: 3.'),
    failedRunsHistoryLimit: historyLimit('How many failed EtlJobs to keep. Default: 7.'),
    template: template.describe('The EtlJob that each tick makes.'),
  })
  .describe('When to run, and what.');

export type EtlScheduleSpec = z.infer<typeof etlScheduleSpec>;
export type TimeValue = z.infer<typeof timeValue>;
