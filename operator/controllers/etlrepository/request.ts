import path from 'node:path/posix';
import { failed } from '../../../runner/errors.js';
import { SOURCE_ROOT } from '../../../runner/pod/layout.js';
import type { PollRequest } from '../../../runner/pod/source/poll.js';
import type { EtlJobSpec } from '../../api/etljob-spec.js';
import { ETL_JOBS, type EtlJob } from '../../api/etljob.js';
import { ETL_SCHEDULES, type EtlSchedule } from '../../api/etlschedule.js';
import { shortHash } from '../../api/names.js';
import type { KubeObject } from '../../kube/collection.js';
import { inputOf, pathOf } from '../../pods/inputs.js';
import { bundleStoreOf } from './bundles.js';
import type { RepositoryPass } from './pass.js';
import { demandsOf } from './timing.js';

const GIT_REPOSITORIES = {
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'GitRepository',
  plural: 'gitrepositories',
};

interface GitRepository extends KubeObject {
  /** A revision looks like `main@sha1:ID`. */
  status?: { artifact?: { url: string; digest: string; revision: string } };
}

/** What the next poll is to do, and a hash of all that its verdict depends on but the commit. */
export async function buildRequest(pass: RepositoryPass) {
  const { repository, status, record } = pass;
  const { current, rejected } = status;
  const { variables, pathMappings, repositoryRoot } = repository.spec.check ?? {};
  const options = {
    pathMappings,
    repositoryRoot: repositoryRoot && path.join(SOURCE_ROOT, repositoryRoot),
  };
  const origin = await originOf(pass);
  const check = { variables, options };
  const accepted = demandsOf(repository).accept;
  const filesInUse = await findFilesInUse(pass);
  // Another release may support more, and only a commit that was turned down can gain by the rest.
  const image = repository.spec.podTemplate?.image ?? pass.context.settings.podDefaults.image;
  const appeal = rejected && Object.keys(filesInUse).sort();
  const terms = shortHash(JSON.stringify([origin, check, accepted, image, appeal]), 16);
  const verdictStands = terms === record.terms && !record.bundleLostAt;
  const request: PollRequest = {
    origin,
    store: bundleStoreOf(repository),
    check,
    filesInUse,
    current: current && { commit: current.commit, digest: current.digest },
    judged: verdictStands ? (rejected ?? current)?.commit : undefined,
    rejected: rejected?.commit,
    accepted,
  };
  return { request, terms };
}

async function originOf(pass: RepositoryPass): Promise<PollRequest['origin']> {
  const { git, flux, suspend } = pass.repository.spec;
  if (git) {
    const { url, path = '', secretRef } = git;
    const ref = (suspend ? pass.status.current?.commit : git.ref) ?? '';
    const credentialsFolder = secretRef ? pathOf(inputOf({ secretRef })) : '';
    return { git: { url, ref, path, credentialsFolder } };
  }
  const { name, path = '' } = flux!;
  const sources = pass.context.client.collection<GitRepository>(GIT_REPOSITORIES, pass.namespace);
  const source = await sources.get(name);
  if (!source) throw failed(`there is no Flux GitRepository ${name} in this namespace`);
  if (!source.status?.artifact) throw failed(`the Flux GitRepository ${name} has no artifact yet`);
  const { url, digest, revision } = source.status.artifact;
  return { flux: { url, digest, path, commit: revision.slice(revision.lastIndexOf(':') + 1) } };
}

/** Those of schedules, and of EtlJobs whose run is yet to begin. */
async function findFilesInUse({ context: { client }, namespace, repository }: RepositoryPass) {
  const users = new Map<string, string>();
  const note = ({ source, file }: EtlJobSpec, user: string) => {
    if (source.repositoryRef?.name === repository.metadata.name)
      users.set(path.normalize(file), user);
  };
  for await (const { items } of client.collection<EtlJob>(ETL_JOBS, namespace).pages()) {
    const waiting = items.filter(({ status }) => !status.run && !status.finishedAt);
    for (const { spec, metadata } of waiting) note(spec, `EtlJob ${metadata.name}`);
  }
  const schedules = await client.collection<EtlSchedule>(ETL_SCHEDULES, namespace).list();
  for (const { spec, metadata } of schedules)
    note(spec.template.spec, `EtlSchedule ${metadata.name}`);
  return Object.fromEntries(users);
}
