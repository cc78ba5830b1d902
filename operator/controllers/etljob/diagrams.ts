import type { RunDiagrams } from '../../../runner/pod/diagrams.js';
import { ETL_JOBS } from '../../api/etljob.js';
import { LABELS, labelValue, uniqueName } from '../../api/names.js';
import { ownedBy, type KubeObject } from '../../kube/collection.js';
import type { ActiveRun } from './active-run.js';
import { REVISIONS } from './snapshot.js';

export interface DiagramsRevision extends KubeObject {
  revision: number;
  data: { diagrams: RunDiagrams };
}

/** They are too large for status, and a reader with only a kubeconfig cannot reach NATS. */
export async function publishDiagrams({ pass, record }: ActiveRun, diagrams: RunDiagrams) {
  const { job, services, namespace } = pass;
  const name = uniqueName([job.metadata.name, 'diagrams'], record.id);
  const labels = { [LABELS.job]: labelValue(job.metadata.name), [LABELS.diagramsOf]: record.id };
  await services.client.collection<DiagramsRevision>(REVISIONS, namespace).create({
    metadata: { name, labels, ownerReferences: ownedBy(ETL_JOBS, job) },
    revision: 0,
    data: { diagrams },
  });
  pass.status.diagrams = name;
}
