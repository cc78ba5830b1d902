import { ETL_REPOSITORIES } from '../../api/etlrepository.js';
import { FINALIZER } from '../../api/names.js';
import { keyOf } from '../../kube/collection.js';
import { isOver } from '../../pods/pod-state.js';
import { runPrefix } from '../etljob/snapshot.js';
import { bundleStoreOf } from './bundles.js';
import type { RepositoryPass } from './pass.js';

/** Removes the pods and streams of polls that have ended. */
export async function removeLeftovers(pass: RepositoryPass): Promise<void> {
  const { poll } = pass.record;
  await removeAllBut(pass, [bundleStoreOf(pass.repository), ...(poll ? [poll.id] : [])]);
}

export async function finalize(pass: RepositoryPass): Promise<void> {
  const { repository, context, namespace } = pass;
  const finalizers = repository.metadata.finalizers ?? [];
  if (!finalizers.includes(FINALIZER) || !(await removeAllBut(pass, []))) return;
  const change = { finalizers: finalizers.filter((one) => one !== FINALIZER) };
  await context.client.collection(ETL_REPOSITORIES, namespace).patchMetadata(repository, change);
}

/** Pods go first, since one that still runs could make a stream again. Tells whether it is done. */
async function removeAllBut(pass: RepositoryPass, kept: string[]): Promise<boolean> {
  const { fleet, broker } = pass.context;
  const isLeftOver = (name: string) =>
    name.includes(runPrefix(pass.repository)) && !kept.some((id) => name.includes(id));
  const pods = fleet.ownedBy(keyOf(pass.repository)).filter(({ run = '' }) => isLeftOver(run));
  for (const pod of pods) await fleet.delete(pass.namespace, pod);
  if (pods.some((pod) => !isOver(pod, pass.now))) return false;
  await broker.deleteStreams(pass.namespace, isLeftOver);
  return true;
}
