import { z } from 'zod';
import type { KubeObject } from '../kube/collection.js';
import { conditions } from './conditions.js';
import {
  count,
  exactlyOneOf,
  objectName,
  relativePath,
  resourceOf,
  seconds,
  text,
  textMap,
  time,
  type Kind,
} from './kind.js';
import { podTemplate } from './pod-template.js';
import { git } from './source.js';

const flux = z.object({
  name: objectName('The GitRepository, in the same namespace.'),
  path: relativePath('Take only this folder, as the source tree.').optional(),
});

const check = z.object({
  variables: textMap('Variables that the paths of called files hold.').optional(),
  pathMappings: textMap('As in the EtlJobs that run these files.').optional(),
  repositoryRoot: relativePath('As in the EtlJobs that run these files.').optional(),
});

const spec = z
  .object({
    git: git.optional().describe('The branch, tag or commit to follow.'),
    flux: flux.optional().describe('Follow the artifact of a Flux GitRepository instead.'),
    intervalSeconds: seconds('The time between polls. Default: 300, or 30 with `flux`.').optional(),
    suspend: z.boolean().optional().describe('Stop polling. Runs keep using the current commit.'),
    check: check.optional().describe('What the check of a commit needs to follow its calls.'),
    podTemplate: podTemplate.optional().describe('Settings of the pods that poll.'),
  })
  .meta({ description: 'What to follow.', ...exactlyOneOf('git', 'flux') });

const problems = (description: string) =>
  z
    .array(
      z.object({
        file: text('The file, in the source tree.'),
        line: count('The line in it.').optional(),
        step: text('The step or job entry.').optional(),
        cause: text('What is wrong.'),
      }),
    )
    .describe(description);

const current = z.object({
  commit: text('The Git commit.'),
  digest: text('Of the whole tree.'),
  acceptedAt: time('When runs began to use it.'),
  files: count('How many jobs and transformations it has.'),
  runnableFiles: count('How many of those can run.'),
  problems: problems('The first few reasons why the others cannot, and calls that lead nowhere.'),
});

const rejected = z.object({
  commit: text('The Git commit.'),
  rejectedAt: time('When it was first seen.'),
  problems: problems('The first few things that it breaks.'),
});

const lastPoll = z.object({
  finishedAt: time('When it ended.'),
  generation: count('The generation of the spec that it followed.'),
  request: text('The value of `samovar.dev/poll` when it began.').optional(),
  accept: text('The value of `samovar.dev/accept` when it began.').optional(),
  failure: text('Why it failed.').optional(),
  failures: count('How many polls in a row have failed.').optional(),
});

const poll = z.object({
  id: text("In the names of its streams, and in its pod's label `samovar.dev/run`."),
  startedAt: time('When it began.'),
  generation: count('The generation of the spec that it follows.'),
  request: text('The value of `samovar.dev/poll`.').optional(),
  accept: text('The value of `samovar.dev/accept`.').optional(),
  terms: text('A hash of what its verdict depends on, beside the commit.'),
});

const run = z.object({
  serial: count('How many polls it has begun.'),
  poll: poll.optional().describe('The poll that is under way.'),
  terms: text('Those of the last poll that gave a verdict.').optional(),
  previousDigest: text(
    'The bundle before the current one, which a run may just have pinned.',
  ).optional(),
  bundleLostAt: time('When NATS was found not to have the current bundle.').optional(),
});

const status = z
  .object({
    observedGeneration: count('The generation of the spec that the operator last saw.'),
    message: text('How it stands.').optional(),
    conditions: conditions(
      '`Ready` and `Available`; and `Reconciling` or `Stalled` while they hold.',
    ).optional(),
    current: current.optional().describe('The last good commit, which new runs use.'),
    rejected: rejected.optional().describe('The newest commit, if the check turned it down.'),
    lastPoll: lastPoll.optional().describe('The last poll that ended.'),
    run: run
      .optional()
      .describe("The operator's own record. Its fields may change in any release."),
  })
  .describe('Which commit runs use, and why.');

export type EtlRepositorySpec = z.infer<typeof spec>;
export type EtlRepositoryStatus = z.infer<typeof status>;
export type PollRecord = z.infer<typeof poll>;

export interface EtlRepository extends KubeObject {
  spec: EtlRepositorySpec;
  status: EtlRepositoryStatus;
}

export const ETL_REPOSITORY: Kind = {
  kind: 'EtlRepository',
  plural: 'etlrepositories',
  shortNames: ['etlrepo'],
  description:
    'A Git repository of Kettle files: polled, checked, and held at its last good commit.',
  spec,
  status,
  columns: [
    { name: 'Ready', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
    { name: 'Reason', type: 'string', jsonPath: '.status.conditions[?(@.type=="Ready")].reason' },
    { name: 'Commit', type: 'string', jsonPath: '.status.current.commit' },
    { name: 'Polled', type: 'date', jsonPath: '.status.lastPoll.finishedAt' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    { name: 'Message', type: 'string', jsonPath: '.status.message', priority: 1 },
  ],
};

export const ETL_REPOSITORIES = resourceOf(ETL_REPOSITORY);
