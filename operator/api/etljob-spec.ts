import { z } from 'zod';
import { LOG_LEVELS } from '../../runner/telemetry/log.js';
import {
  count,
  exactlyOneOf,
  keyedBy,
  keyReference,
  objectName,
  reference,
  relativePath,
  rule,
  seconds,
  text,
  textMap,
  time,
} from './kind.js';
import { runWarning } from './etljob-warnings.js';
import { notify } from './notify.js';
import { podTemplate, resources, secretOrConfigMap, secretOrConfigMapKey } from './pod-template.js';
import { source } from './source.js';

const ONE_KEY = exactlyOneOf('secretKeyRef', 'configMapKeyRef');

const fileContent = (description: string) =>
  z.object(secretOrConfigMapKey).meta({ description, ...ONE_KEY });

const laidFile = z
  .object({
    path: relativePath('Its path in the source tree, or in the home folder after `~/`.'),
    ...secretOrConfigMapKey,
  })
  .meta(ONE_KEY);

const connection = z.object({
  name: text("The connection's name in the Kettle files."),
  secretKeyRef: keyReference('A key that holds a URL, such as `postgres://user:password@host/db`.'),
});

const guard = z
  .object({
    step: text("The step's name."),
    minRows: count('Fail if the step writes fewer rows.').optional(),
    maxDeleteShare: z
      .number()
      .min(0)
      .max(1)
      .optional()
      .describe('Fail if it would delete a greater share of its table, from 0 to 1.'),
  })
  .meta(rule('has(self.minRows) || has(self.maxDeleteShare)', 'set minRows or maxDeleteShare'));

const retryPolicy = z.object({
  limit: z.int().min(0).max(1000).describe('How many times to try again.'),
  when: z
    .enum(['Lost', 'LostOrFailed'])
    .optional()
    .describe(
      '`Lost` retries only when a pod was lost or could not start. Default: `LostOrFailed`.',
    ),
  backoffSeconds: seconds('The first wait, which doubles each time. Default: 10.', 0).optional(),
  maxBackoffSeconds: seconds('The longest wait. Default: 600.', 0).optional(),
});

const entryOverride = z
  .object({
    name: text("An entry's name, at any depth. A JOB entry's name covers each entry inside it."),
    retry: retryPolicy.optional().describe('Try the entry again, before any failure hop is taken.'),
    deadlineSeconds: seconds(
      'An attempt that takes longer is stopped, and counts as lost.',
    ).optional(),
    resources: resources.optional().describe('Replaces `podTemplate.resources` for its pods.'),
    singlePod: z
      .boolean()
      .optional()
      .describe(
        'Run it in one pod: all the entries of a sub-job, or all the steps of a transformation.',
      ),
    command: z
      .array(z.string())
      .min(1)
      .max(256)
      .optional()
      .describe(
        'A program and its arguments, to run in place of the entry, whatever its type. Variables are substituted.',
      ),
    image: text('The image in which `command` runs. It needs `sh` and `sleep`.').optional(),
    tolerate: z
      .array(runWarning.exclude(['LogNotArchived']))
      .max(3)
      .optional()
      .describe('Warnings that are normal for this entry, and are not raised for it.'),
  })
  .meta(rule('!has(self.image) || has(self.command)', 'image needs a command'));

const logArchive = z.object({
  url: z
    .string()
    .max(512)
    .regex(/^s3:\/\/[^@/]+(\/.*)?$/)
    .describe('`s3://bucket/folder`. Each run gets a folder under it.'),
  secretRef: reference(
    "A Secret with the keys of `source.s3.secretRef`. Default: the pod's own environment and identity.",
  ).optional(),
});

const placement = z
  .object({
    steps: z
      .enum(['Auto', 'PodPerStep', 'SinglePod'])
      .optional()
      .describe(
        '`Auto`, the default, gives pods only to steps with copies, partitions or a cluster schema.',
      ),
    entries: z
      .enum(['PodPerEntry', 'ShareLight', 'SinglePod'])
      .optional()
      .describe(
        '`ShareLight` gives one pod to each stretch of light entries; `SinglePod` runs the whole job, steps too, in one. Default: `PodPerEntry`.',
      ),
  })
  .meta({
    description: 'How the work is spread over pods.',
    ...rule(
      "!(has(self.entries) && self.entries == 'SinglePod' && has(self.steps) && self.steps == 'PodPerStep')",
      'entries: SinglePod cannot go with steps: PodPerStep',
    ),
  });

const workspace = z.object({
  claimName: objectName('A PersistentVolumeClaim: ReadWriteMany, unless all pods share a node.'),
  subPath: relativePath('The folder on it. Default: a new one for each run.').optional(),
});

const whatRuns = {
  source,
  file: relativePath('The `.kjb` or `.ktr` to run, as a path in the source tree.').regex(
    /\.[kK]([jJ][bB]|[tT][rR])$/,
  ),
  parameters: textMap("Values for the file's declared parameters.").optional(),
  arguments: z.array(z.string()).optional().describe("Kettle's positional arguments."),
  runId: text('Any text. Change it to run the same thing again.').optional(),
};

const surroundings = {
  variables: textMap('Kettle variables. They win over `variablesFrom`.').optional(),
  variablesFrom: z
    .array(secretOrConfigMap)
    .max(32)
    .optional()
    .describe('Each key is a variable. Later ones win, and all win over `kettleProperties`.'),
  kettleProperties: fileContent('The `kettle.properties` file.').optional(),
  jdbcProperties: fileContent('The `jdbc.properties` file, for JNDI connections.').optional(),
  files: z
    .array(laidFile)
    .max(64)
    .meta({ description: 'Further files, such as `~/.kettle/shared.xml`.', ...keyedBy('path') })
    .optional(),
  connections: z
    .array(connection)
    .max(64)
    .meta({ description: 'Replace database connections by name.', ...keyedBy('name') })
    .optional(),
  timeZone: text('The default time zone, such as `Europe/Berlin`. Default: UTC.').optional(),
  locale: z
    .string()
    .regex(/^[a-z]{2,3}([-_][A-Z]{2})?$/)
    .optional()
    .describe('The default locale, such as `de_DE`. Default: `en_US`.'),
  encoding: text('The default encoding of files, such as `GBK`. Default: UTF-8.').optional(),
  logLevel: z.enum(LOG_LEVELS).optional().describe('How much pods log. Default: `Basic`.'),
};

const runOptions = {
  atomic: z
    .boolean()
    .optional()
    .describe("Commit a transformation's writes to one database together or not at all."),
  onEmpty: z
    .enum(['Fail', 'Skip'])
    .optional()
    .describe('What a truncating output does when it gets no rows. Default: empty the table.'),
  guards: z.array(guard).max(256).optional().describe('Checks on what steps write.'),
  strict: z.boolean().optional().describe('Fail where Kettle gives wrong rows in silence.'),
  strictConnections: z
    .boolean()
    .optional()
    .describe('Refuse any connection that `connections` or JNDI did not supply.'),
  pathMappings: textMap(
    'Path prefixes, such as `C:\\etl`, and the folder or bucket that each stands for.',
  ).optional(),
  repositoryRoot: relativePath(
    'The folder of the source tree that stands for the root of a Kettle repository.',
  ).optional(),
  pinnedClock: time('The instant that steps and scripts see as now.').optional(),
  strictClock: z.boolean().optional().describe("Refuse SQL that reads the database's clock."),
};

const control = {
  locks: z
    .array(z.string().min(1).max(253))
    .max(32)
    .optional()
    .describe('Names. Runs in one namespace that share one take turns, first come first served.'),
  notify: notify.optional(),
  failOn: z
    .array(runWarning)
    .max(4)
    .optional()
    .describe('Fail a run that would succeed with one of these warnings.'),
  logArchive: logArchive.optional().describe("Keep every pod's log in S3."),
  suspend: z.boolean().optional().describe('Start no further entry. Running ones finish.'),
  retry: retryPolicy.optional().describe('When the run fails, resume it at the failed entry.'),
  deadlineSeconds: seconds('The run fails if it takes longer, retries included.').optional(),
  startTimeoutSeconds: seconds(
    "How long a pod may take to be scheduled and start. Default: the chart's, 300.",
  ).optional(),
  ttlSecondsAfterFinished: seconds('Delete the EtlJob this long after its run ends.', 0).optional(),
};

export const etlJobSpec = z
  .object({
    ...whatRuns,
    ...surroundings,
    ...runOptions,
    placement: placement.optional(),
    workspace: workspace.optional().describe("Keep the run's files on a volume, at any size."),
    podTemplate: podTemplate.optional().describe('Settings of every pod of the run.'),
    entries: z
      .array(entryOverride)
      .max(256)
      .meta({ description: 'Settings of single job entries.', ...keyedBy('name') })
      .optional(),
    ...control,
  })
  .meta({
    description: 'What to run, and how.',
    ...rule(
      "!has(self.entries) || self.file.lowerAscii().endsWith('.kjb') || self.entries.all(e, !has(e.command))",
      'a command can only replace an entry of a job',
    ),
  });

export type EtlJobSpec = z.infer<typeof etlJobSpec>;
export type RetryPolicy = z.infer<typeof retryPolicy>;
