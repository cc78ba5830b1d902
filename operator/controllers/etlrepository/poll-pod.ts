import { ACCESS_KEY, type RunAccess } from '../../../runner/pod/layout.js';
import { newSealingKey } from '../../../runner/pod/sealing.js';
import { ETL_REPOSITORIES } from '../../api/etlrepository.js';
import { GROUP, LABELS, labelValue, uniqueName } from '../../api/names.js';
import { ownedBy } from '../../kube/collection.js';
import { SECRETS, type Secret } from '../../kube/secrets.js';
import { PODS } from '../../pods/pod-state.js';
import { accessSecretName, buildRunnerPod } from '../../pods/runner-pod.js';
import type { RepositoryPass } from './pass.js';

const REPOSITORY_LABEL = `${GROUP}/repository`;

/** A poll is a run of one attempt, and both have this id. */
export function pollPodName({ repository }: RepositoryPass, id: string): string {
  return uniqueName([repository.metadata.name, 'poll'], id);
}

/** It is made like the pod that prepares a run. Gives the reason if it is refused. */
export function createPollPod(pass: RepositoryPass, id: string) {
  const { repository, context, namespace } = pass;
  const { git, podTemplate } = repository.spec;
  const pod = buildRunnerPod(
    repository,
    { source: { git }, file: '', podTemplate },
    context.settings.podDefaults,
    { name: pollPodName(pass, id), role: 'prepare', run: id, attempt: id },
  );
  const labels = pod.metadata.labels!;
  delete labels[LABELS.job];
  labels[REPOSITORY_LABEL] = labelValue(repository.metadata.name);
  pod.metadata.ownerReferences = ownedBy(ETL_REPOSITORIES, repository);
  return context.fleet.create(namespace, pod);
}

/** The pod owns it, since the operator may not delete Secrets. It is safe to repeat. */
export async function createPollSecret(pass: RepositoryPass, id: string): Promise<void> {
  const { repository, context, namespace } = pass;
  const pod = await context.fleet.find(namespace, pollPodName(pass, id));
  if (!pod) return;
  const nats = await context.broker.accessFor(namespace, id);
  const access: RunAccess = { nats, sealingKey: newSealingKey() };
  const owner = { apiVersion: PODS.apiVersion, kind: PODS.kind, name: pod.name, uid: pod.uid };
  await context.client.collection<Secret>(SECRETS, namespace).create({
    metadata: { name: accessSecretName(repository, id), ownerReferences: [owner] },
    immutable: true,
    stringData: { [ACCESS_KEY]: JSON.stringify(access) },
  });
}
