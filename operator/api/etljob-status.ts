import { z } from 'zod';
import { conditions } from './conditions.js';
import { runWarning } from './etljob-warnings.js';
import { count, text, textMap, time } from './kind.js';
import { pin } from './source.js';

const stepStatus = z.object({
  name: text("The step's name."),
  copy: count('Which copy, from 0.'),
  read: count('Rows from earlier steps.'),
  written: count('Rows to later steps.'),
  input: count('Rows from a file or database.'),
  output: count('Rows to a file or database.'),
  updated: count('Rows updated.'),
  rejected: count('Rows sent down an error hop.'),
  errors: count('Errors.'),
  seconds: z.number().describe('How long it ran.'),
  blockedSeconds: z.number().optional().describe('How long it waited for full rowsets.'),
  state: z
    .enum(['Working', 'WaitingForInput', 'WaitingForOutput', 'Done', 'Stopped'])
    .describe('What it did when it was last seen.'),
  rowsPerSecond: count('Its speed: lately while it runs, and on average once it has ended.'),
  outputFill: count('How full the fullest rowset that it writes is, in percent.'),
  pod: text("Its pod, if that is not the entry's own.").optional(),
});

const entryStatus = z.object({
  name: text("The entry's name. A transformation that is run alone has its file's."),
  job: text('The JOB entries that it runs inside, joined by ` / `.').optional(),
  phase: z
    .enum(['Running', 'Succeeded', 'False', 'Entered', 'Failed', 'Lost'])
    .describe(
      'Of its last attempt. `False` is a test that did not hold; `Entered`, a JOB entry that started its sub-job.',
    ),
  attempts: count('How often it was started, over all loop rounds and retries.'),
  failures: count('How many of those failed or were lost.').optional(),
  handledFailures: count('How many failures the job went on from.').optional(),
  movedRows: count('Rows that passed between its steps, over all rounds.').optional(),
  rejectedRows: count('Rows sent down error hops, over all rounds.').optional(),
  pod: text("The last attempt's pod."),
  startedAt: time('When the last attempt started.'),
  finishedAt: time('When it ended.').optional(),
  message: text('Why it failed or was lost.').optional(),
  logTail: text('The last lines of its log, if it failed or was lost.').optional(),
  steps: z.array(stepStatus).optional().describe("Its transformation's metrics."),
});

const failure = z.object({
  reason: text('The kind of failure, as one word.'),
  cause: text('What went wrong.'),
  file: text('The file, in the source tree.').optional(),
  line: count('The line in it.').optional(),
  entry: text('The job entry.').optional(),
  step: text('The step.').optional(),
  row: count('The row.').optional(),
  field: text('The field.').optional(),
  pod: text('The pod.').optional(),
  logTail: text("The last lines of the pod's log.").optional(),
});

const attempt = z.object({
  id: text('Unique for all time.'),
  execution: count("The job machine's number for it; 0 prepares the run."),
  retries: count('How many attempts at it came before.'),
  notBefore: time('The end of its back-off.').optional(),
  pod: text('Its pod, once it is admitted.').optional(),
  group: text('What it shares its pod with.').optional(),
  startedAt: time('When it was admitted.').optional(),
  fragments: count('How many pods its transformation needs, its own included.').optional(),
  fragmentsStartedAt: time('When those were admitted.').optional(),
  stopping: failure.optional().describe('Why it has been told to end.'),
});

const run = z.object({
  id: text('In the label `samovar.dev/run` of its pods.'),
  revision: text('The ControllerRevision that holds the spec that it runs from.'),
  pin: pin.optional().describe('The commit of an EtlRepository that it runs.'),
  serial: count('How many attempts it has made.'),
  attempts: z.array(attempt).describe('Those that wait or run.'),
  state: text("The job machine's position and variables, as JSON.").optional(),
  graphs: z.array(z.string()).optional().describe('The keys of the jobs that it has loaded.'),
  carriedFiles: text('The object that lists its carried files.').optional(),
  sharedPods: textMap('For each group, the pod that takes its next attempt.').optional(),
  archiveProblem: text('Why some of the log was not archived.').optional(),
  deadlineFrom: time('When the deadline began to count. Absent while suspended.').optional(),
  draining: z.boolean().optional().describe('Pods of an attempt that was given up may still run.'),
  commitInDoubt: z.boolean().optional().describe('Only a person may retry it.'),
  ending: failure.optional().describe('Why it has been told to end.'),
  resumeAt: time('When it is to be resumed at the failed entry.').optional(),
  reopenedAt: time('When a person last had it retried.').optional(),
  abandoned: failure.optional().describe('Why it can never be resumed.'),
});

export const etlJobStatus = z
  .object({
    observedGeneration: count('The generation of the spec that the operator last saw.'),
    phase: z
      .enum(['Pending', 'Running', 'Suspended', 'Succeeded', 'Failed'])
      .optional()
      .describe('Of the latest run.'),
    message: text('What it does or waits for, or why it failed.').optional(),
    conditions: conditions(
      '`Complete`, `Failed` and `Ready`; and `Reconciling` or `Stalled` while they hold.',
    ).optional(),
    runNumber: count('How many runs this EtlJob has begun.').optional(),
    runKey: text('A hash of the source, file, parameters, arguments and `runId`.').optional(),
    startedAt: time('When the run was admitted.').optional(),
    finishedAt: time('When it ended.').optional(),
    retries: count('How often `spec.retry` has resumed it.').optional(),
    locks: z
      .object({
        names: z.array(z.string()).describe('Their names.'),
        waitingSince: time('When it began to wait. Absent once it holds them.').optional(),
      })
      .optional()
      .describe('The locks that the run holds or waits for.'),
    source: z
      .object({
        digest: text('Of the whole tree.'),
        commit: text('The Git commit.').optional(),
      })
      .optional()
      .describe('What the run is pinned to.'),
    variables: textMap("The top job's parameters, and the variables set in it.").optional(),
    entries: z.array(entryStatus).optional().describe('Each entry that has started, once.'),
    failure: failure.optional().describe('Why the run failed.'),
    warnings: z
      .array(runWarning)
      .optional()
      .describe('What is amiss although the job succeeded. `message` has the details.'),
    logArchive: text("The folder in S3 that holds the run's log.").optional(),
    diagrams: text("The ControllerRevision that holds the drawings of the run's files.").optional(),
    files: z
      .object({
        count: count('How many.'),
        bytes: count('Their total size.'),
        examples: z.array(z.string()).describe('The first few.'),
      })
      .optional()
      .describe('Files that are carried between pods, and that end with the run.'),
    handled: z
      .object({
        stop: text('Of `samovar.dev/stop`.').optional(),
        retry: text('Of `samovar.dev/retry`.').optional(),
      })
      .optional()
      .describe('The last value of each annotation that was acted on.'),
    run: run
      .optional()
      .describe("The operator's own record. Its fields may change in any release."),
  })
  .describe('How the latest run stands.');

export type EtlJobStatus = z.infer<typeof etlJobStatus>;
export type EntryStatus = z.infer<typeof entryStatus>;
export type StepStatus = z.infer<typeof stepStatus>;
export type RunFailure = z.infer<typeof failure>;
export type RunRecord = z.infer<typeof run>;
export type AttemptRecord = z.infer<typeof attempt>;
