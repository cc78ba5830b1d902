import type { V1PodSpec, V1PodStatus } from '@kubernetes/client-node';
import { LABELS } from '../api/names.js';
import type { KubeObject } from '../kube/collection.js';

export const PODS = { apiVersion: 'v1', kind: 'Pod', plural: 'pods' };
export const CONTAINER = 'runner';
export const COMMAND_CONTAINER = 'command';

/** How long a pod that is told to end has to roll back. */
export const GRACE_SECONDS = 30;

/** A pod that outlives its deletion by this much is on a node that no longer answers. */
const SILENT_NODE_MS = 15_000;

const HOPELESS = ['InvalidImageName', 'ErrImageNeverPull'];

export interface Pod extends KubeObject {
  spec: V1PodSpec;
  status?: V1PodStatus;
}

export interface Trouble {
  reason: 'PodLost' | 'OutOfMemory' | 'PodCannotStart' | 'PodUnschedulable';
  cause: string;
  logTail?: string;
}

/** All that the operator keeps of a pod. */
export interface PodState {
  name: string;
  uid: string;
  /** The key of the object that owns it. */
  owner?: string;
  run?: string;
  /** The first that it was given. */
  attempt?: string;
  stage: 'starting' | 'running' | 'ended';
  createdAt: number;
  /** If it is being deleted: when its grace ends. */
  deletedAt?: number;
  /** Why it has not started, or how it ended. */
  trouble?: Trouble;
  /** Waiting will not make it start. */
  hopeless?: boolean;
}

export function podStateOf({ metadata, status = {} }: Pod): PodState {
  const { name, namespace, uid, labels, deletionTimestamp } = metadata;
  const owner = metadata.ownerReferences?.find((one) => one.controller);
  const container = status.containerStatuses?.find((one) => one.name === CONTAINER)?.state;
  const sidecar = status.initContainerStatuses?.find(
    (one) => one.name === COMMAND_CONTAINER,
  )?.state;
  const haveExited = container?.terminated !== undefined && !sidecar?.running;
  const hasEnded = haveExited || ['Succeeded', 'Failed'].includes(status.phase ?? '');
  const stage = hasEnded ? 'ended' : container?.running ? 'running' : 'starting';
  return {
    name,
    uid,
    owner: owner && `${namespace}/${owner.name}`,
    run: labels?.[LABELS.run],
    attempt: labels?.[LABELS.attempt],
    stage,
    createdAt: Date.parse(metadata.creationTimestamp),
    deletedAt: deletionTimestamp ? Date.parse(deletionTimestamp) : undefined,
    trouble: hasEnded ? howItEnded(status) : whyItWaits(status),
    hopeless: [container, sidecar].some((one) => HOPELESS.includes(one?.waiting?.reason ?? '')),
  };
}

export function isOver({ stage, deletedAt = Infinity }: PodState, now: number): boolean {
  return stage === 'ended' || now > deletedAt + SILENT_NODE_MS;
}

function howItEnded(status: V1PodStatus): Trouble {
  const exit = status.containerStatuses?.find((one) => one.name === CONTAINER)?.state?.terminated;
  if (exit?.reason === 'StartError') {
    return { reason: 'PodCannotStart', cause: `could not start: ${exit.message}` };
  }
  const logTail = exit?.message;
  if (exit?.reason === 'OOMKilled' || logTail?.includes('JavaScript heap out of memory')) {
    return { reason: 'OutOfMemory', cause: 'ran out of memory', logTail };
  }
  const cause = status.reason
    ? `was ended (${status.reason}): ${status.message}`
    : `ended with exit code ${exit?.exitCode}, and gave no report`;
  return { reason: 'PodLost', cause, logTail };
}

function whyItWaits(status: V1PodStatus): Trouble | undefined {
  const { conditions = [], initContainerStatuses = [], containerStatuses = [] } = status;
  const unscheduled = conditions.find(
    (one) => one.type === 'PodScheduled' && one.status === 'False',
  );
  if (unscheduled) {
    return { reason: 'PodUnschedulable', cause: `cannot be scheduled: ${unscheduled.message}` };
  }
  const refusal = initContainerStatuses.find(
    (one) => one.lastState?.terminated?.reason === 'StartError',
  );
  if (refusal) {
    return {
      reason: 'PodCannotStart',
      cause: `could not start: ${refusal.lastState?.terminated?.message}`,
    };
  }
  const waiting = [...initContainerStatuses, ...containerStatuses].find(
    (one) => one.state?.waiting?.message,
  )?.state?.waiting;
  if (!waiting) return undefined;
  return {
    reason: 'PodCannotStart',
    cause: `cannot start (${waiting.reason}): ${waiting.message}`,
  };
}
