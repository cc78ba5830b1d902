import { create } from '@bufbuild/protobuf';
import { OrderSchema } from '../../../proto/generated/samovar/v1/control_pb.js';
import { GRACE_SECONDS, isOver, type PodState } from '../../pods/pod-state.js';
import type { Pass } from './pass.js';
import { runPrefix } from './snapshot.js';

/** Ended pods are kept for their logs, up to this many in a run. */
const KEPT_PODS = 100;

/** A pod that has reported needs about this long to be seen as ended. */
const EXIT_MS = 2000;

export function podsOf({ services, key, job }: Pass): PodState[] {
  return services.fleet.ownedBy(key).filter((pod) => pod.run?.startsWith(runPrefix(job)));
}

/** The pods that no attempt needs any more. */
export function strayPods(pass: Pass): PodState[] {
  const attempts = pass.status.run?.attempts ?? [];
  return podsOf(pass).filter((pod) => !attempts.some((one) => serves(pod, one)));
}

function serves(pod: PodState, attempt: { id: string; pod?: string }): boolean {
  return pod.name === attempt.pod || pod.attempt === attempt.id;
}

/** Follows the stored status: ends the pods that it no longer needs, and removes old ones. */
export async function retirePods(pass: Pass): Promise<void> {
  const { run } = pass.status;
  const strays = strayPods(pass);
  const stopping = (run?.attempts ?? []).filter((attempt) => attempt.stopping);
  const halted = podsOf(pass).filter((pod) => stopping.some((attempt) => serves(pod, attempt)));
  const live = [...strays, ...halted].filter((pod) => !isOver(pod, pass.now));
  for (const name of pass.memory.dismissed.keys()) {
    if (!live.some((pod) => pod.name === name)) pass.memory.dismissed.delete(name);
  }
  for (const pod of live) await dismiss(pass, pod);

  const ended = strays.filter((pod) => pod.stage === 'ended');
  const own = ended.filter((pod) => pod.run === run?.id).sort((a, b) => b.createdAt - a.createdAt);
  const kept = new Set(own.slice(0, KEPT_PODS));
  for (const pod of ended) {
    if (!kept.has(pod)) await pass.services.fleet.delete(pass.namespace, pod);
  }
}

/** A running pod is asked first, since deleting it would take its log along. */
async function dismiss(pass: Pass, pod: PodState): Promise<void> {
  const { fleet, broker } = pass.services;
  const since = pass.memory.dismissed.get(pod.name);
  pass.wakeBy(pass.now + EXIT_MS);
  if (since === undefined) {
    pass.memory.dismissed.set(pod.name, pass.now);
    const store = await broker.storeOf(pass.namespace, pod.run!);
    if (await store.exists())
      await store.write('order', pod.name, OrderSchema, create(OrderSchema));
    return;
  }
  // A short pod can report before it is seen to have started.
  const patience = pod.stage === 'running' ? GRACE_SECONDS * 1000 : pod.trouble ? 0 : 5 * EXIT_MS;
  if (pass.now >= since + patience) await fleet.delete(pass.namespace, pod);
}
