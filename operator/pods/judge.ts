import { isOver, type PodState, type Trouble } from './pod-state.js';

/** What is known of a task that has given no report. The pod was looked at before the report. */
export interface Evidence {
  pod?: PodState;
  /** Some pod has begun the task. */
  claimed: boolean;
  /** What the API server said when the pod was last refused. */
  refusal?: { message: string; isFinal: boolean };
  /** When the pod must have started. */
  startBy: number;
  now: number;
}

export type Judgement =
  | { kind: 'running' }
  /** Nothing has run, so it is safe to make the pod. */
  | { kind: 'missing'; trouble?: Trouble }
  | { kind: 'starting'; trouble?: Trouble }
  | { kind: 'lost'; trouble: Trouble };

const DELETED: Trouble = { reason: 'PodLost', cause: 'was deleted or evicted' };
const SLOW: Trouble = { reason: 'PodCannotStart', cause: 'did not start in time' };

export function judgePod({ pod, claimed, refusal, startBy, now }: Evidence): Judgement {
  const isLate = now >= startBy;
  if (!pod) {
    if (claimed) return { kind: 'lost', trouble: DELETED };
    if (!refusal) return { kind: 'missing' };
    const trouble: Trouble = { reason: 'PodCannotStart', cause: `was refused: ${refusal.message}` };
    return { kind: isLate || refusal.isFinal ? 'lost' : 'missing', trouble };
  }
  if (isOver(pod, now)) {
    const deleted = { ...DELETED, logTail: pod.trouble?.logTail };
    return { kind: 'lost', trouble: pod.deletedAt ? deleted : pod.trouble! };
  }
  if (pod.stage === 'running' || claimed) return { kind: 'running' };
  if (isLate || pod.hopeless) return { kind: 'lost', trouble: pod.trouble ?? SLOW };
  return { kind: 'starting', trouble: pod.trouble };
}
