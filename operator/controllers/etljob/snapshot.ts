import { ACCESS_KEY, type RunAccess } from '../../../runner/pod/layout.js';
import { newSealingKey } from '../../../runner/pod/sealing.js';
import type { EtlJobSpec } from '../../api/etljob-spec.js';
import { ETL_JOBS } from '../../api/etljob.js';
import { LABELS, labelValue, shortHash, uniqueName } from '../../api/names.js';
import { ownedBy, type KubeObject } from '../../kube/collection.js';
import { SECRETS, type Secret } from '../../kube/secrets.js';
import { accessSecretName } from '../../pods/runner-pod.js';
import type { Pass } from './pass.js';

export const REVISIONS = {
  apiVersion: 'apps/v1',
  kind: 'ControllerRevision',
  plural: 'controllerrevisions',
};

interface Revision extends KubeObject {
  revision: number;
  data: { spec: EtlJobSpec };
}

/** The start of the id of each of an EtlJob's runs, and so part of each of its streams' names. */
export function runPrefix(job: KubeObject): string {
  return `${shortHash(job.metadata.uid, 12)}-`;
}

/** It ends with a letter, so that no run's id is part of another's. */
export function runIdOf(job: KubeObject, number: number): string {
  return `${runPrefix(job)}${number}r`;
}

function revisionsOf({ services, namespace }: Pass) {
  return services.client.collection<Revision>(REVISIONS, namespace);
}

function labelsOf({ job }: Pass, run: string) {
  return { [LABELS.job]: labelValue(job.metadata.name), [LABELS.run]: run };
}

/** Stores the spec as it is now. It is safe to repeat. */
export async function takeSnapshot(pass: Pass, run: string): Promise<KubeObject> {
  const { metadata, spec } = pass.job;
  const name = uniqueName([metadata.name], `${run}/${metadata.generation}`);
  const created = await revisionsOf(pass).create({
    metadata: { name, labels: labelsOf(pass, run), ownerReferences: ownedBy(ETL_JOBS, pass.job) },
    revision: metadata.generation,
    data: { spec },
  });
  return created ?? (await revisionsOf(pass).get(name))!;
}

export async function readSnapshot(pass: Pass, revision: string): Promise<EtlJobSpec | undefined> {
  const { memory } = pass;
  if (memory.snapshot?.revision !== revision) {
    const found = await revisionsOf(pass).get(revision);
    memory.snapshot = found && { revision, spec: found.data.spec };
  }
  return memory.snapshot?.spec;
}

/** The run's first snapshot owns its Secret, since the operator may not delete Secrets. */
export async function createAccessSecret(
  pass: Pass,
  run: string,
  owner: KubeObject,
): Promise<void> {
  const { client, broker } = pass.services;
  const nats = await broker.accessFor(pass.namespace, run);
  const access: RunAccess = { nats, sealingKey: newSealingKey() };
  await client.collection<Secret>(SECRETS, pass.namespace).create({
    metadata: {
      name: accessSecretName(pass.job, run),
      labels: labelsOf(pass, run),
      ownerReferences: ownedBy(REVISIONS, owner),
    },
    immutable: true,
    stringData: { [ACCESS_KEY]: JSON.stringify(access) },
  });
}

export async function deleteSnapshots(pass: Pass, keptRun?: string): Promise<void> {
  const labelSelector = `${LABELS.job}=${labelValue(pass.job.metadata.name)}`;
  for (const { metadata } of await revisionsOf(pass).list({ labelSelector })) {
    const { [LABELS.run]: run, [LABELS.diagramsOf]: drawnRun } = metadata.labels!;
    // The latest run's diagrams stay for as long as its status does.
    const isKept = drawnRun ? drawnRun === pass.status.run?.id : run === keptRun;
    if (!isKept && (drawnRun ?? run)?.startsWith(runPrefix(pass.job))) {
      await revisionsOf(pass).delete(metadata.name);
    }
  }
}
