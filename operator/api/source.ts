import { z } from 'zod';
import {
  exactlyOneOf,
  keyName,
  objectName,
  reference,
  relativePath,
  text,
  textMap,
} from './kind.js';

const configMap = z.object({
  name: objectName('The ConfigMap. Each key is a file.'),
  items: z
    .array(z.object({ key: keyName, path: relativePath("The file's path in the source tree.") }))
    .max(1000)
    .optional()
    .describe('Take only these keys, under these paths.'),
});

export const git = z.object({
  url: z
    .string()
    .max(2048)
    .regex(/^((https?|git):\/\/[^@/\s]+(\/\S*)?|ssh:\/\/\S+|\w[-\w.]*@[-\w.]+:\S+)$/)
    .describe('An `https`, `http`, `git` or `ssh` URL, or `user@host:path`. No password in it.'),
  ref: z
    .string()
    .max(255)
    .regex(/^[^-+\s:][^\s:]*$/)
    .optional()
    .describe('A branch, a tag or a full commit id. Default: the default branch.'),
  path: relativePath('Take only this folder, as the source tree.').optional(),
  secretRef: reference(
    'A Secret with `username` and `password`, and perhaps `ca.crt`; or with `identity` and `known_hosts` for SSH.',
  ).optional(),
});

const s3 = z.object({
  url: z
    .string()
    .max(2048)
    .regex(/^s3:\/\/[^@/]+(\/.*)?$/)
    .describe('`s3://bucket/folder`. Every object under it is a file.'),
  secretRef: reference(
    'A Secret whose keys are environment variables for the fetch: `AWS_ACCESS_KEY_ID`, `AWS_SECRET_ACCESS_KEY`, `AWS_REGION`, `AWS_ENDPOINT_URL`.',
  ).optional(),
});

export const source = z
  .object({
    inline: textMap('Files by path, stored as UTF-8.').optional(),
    configMap: configMap.optional().describe('Files from a ConfigMap, up to 1 MiB.'),
    git: git.optional().describe('Files from one commit of a Git repository.'),
    s3: s3.optional().describe('Files from a folder of a bucket.'),
    repositoryRef: reference('The last good commit of an EtlRepository.').optional(),
  })
  .meta({
    description: 'Where the Kettle files come from. It is fetched once a run, and pinned.',
    ...exactlyOneOf('inline', 'configMap', 'git', 's3', 'repositoryRef'),
  });

export type Source = z.infer<typeof source>;

export const pin = z.object({
  store: text("Where in NATS the EtlRepository's bundles are."),
  digest: text('Of the whole tree.'),
  commit: text('The Git commit.'),
});

export type Pin = z.infer<typeof pin>;
