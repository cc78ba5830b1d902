import { ETL_JOBS } from '../../api/etljob.js';
import { FINALIZER } from '../../api/names.js';
import { isOver } from '../../pods/pod-state.js';
import { after, type Pass } from './pass.js';
import { podsOf } from './retire.js';
import { deleteSnapshots, runPrefix } from './snapshot.js';

const RECHECK_MS = 5000;

/** Removes what earlier runs left, and what this one needs no longer. A failed run may resume. */
export async function removeLeftovers(pass: Pass): Promise<void> {
  const { status, memory } = pass;
  const isSpent = status.phase === 'Succeeded' || status.run?.abandoned;
  const kept = isSpent ? undefined : status.run?.id;
  const stamp = `${status.runNumber}/${kept}`;
  const inUse = podsOf(pass).some((pod) => pod.run !== kept && !isOver(pod, pass.now));
  if (memory.tidied === stamp || inUse || !status.runNumber) return;
  await deleteStreams(pass, kept);
  await deleteSnapshots(pass, kept);
  memory.tidied = stamp;
}

export async function expire(pass: Pass): Promise<void> {
  const { spec, metadata } = pass.job;
  const { finishedAt } = pass.status;
  if (spec.ttlSecondsAfterFinished === undefined || !finishedAt) return;
  // Only as it was read: an edit since then may call for another run.
  const { name, uid, resourceVersion } = metadata;
  if (pass.hasReached(after(finishedAt, spec.ttlSecondsAfterFinished))) {
    await pass.services.client
      .collection(ETL_JOBS, pass.namespace)
      .delete(name, { uid, resourceVersion });
  }
}

/** Pods go first, since one that still runs could make a stream again. */
export async function finalize(pass: Pass): Promise<void> {
  const { job, services, namespace } = pass;
  const finalizers = job.metadata.finalizers ?? [];
  if (!finalizers.includes(FINALIZER)) return;
  const pods = podsOf(pass);
  for (const pod of pods) await services.fleet.delete(namespace, pod);
  if (pods.some((pod) => !isOver(pod, pass.now))) return pass.wakeBy(pass.now + RECHECK_MS);
  services.locks.record(pass.key);
  await deleteStreams(pass);
  await deleteSnapshots(pass);
  const change = { finalizers: finalizers.filter((one) => one !== FINALIZER) };
  await services.client.collection(ETL_JOBS, namespace).patchMetadata(job, change);
}

function deleteStreams({ services, namespace, job }: Pass, keptRun?: string): Promise<void> {
  const isLeftOver = (name: string) =>
    name.includes(runPrefix(job)) && !(keptRun && name.includes(keptRun));
  return services.broker.deleteStreams(namespace, isLeftOver);
}
