import type { Logger } from '../../../runner/telemetry/log.js';
import type { Broker } from '../../../runner/transport/control/broker.js';
import type { EtlJobStatus } from '../../api/etljob-status.js';
import type { EtlJob } from '../../api/etljob.js';
import type { PodTemplate } from '../../api/pod-template.js';
import type { KubeClient } from '../../kube/client.js';
import { keyOf } from '../../kube/collection.js';
import type { Notice } from '../../kube/events.js';
import type { Fleet } from '../../pods/fleet.js';
import type { EndedAttempt } from '../../telemetry/runs.js';
import { usageOf, type Capacity, type Wish } from './capacity.js';
import type { Locks } from './locks.js';
import type { Memory } from './memory.js';

export interface Services {
  client: KubeClient;
  broker: Broker;
  fleet: Fleet;
  capacity: Capacity;
  locks: Locks;
  podDefaults: PodTemplate;
  startTimeoutSeconds: number;
  log: Logger;
}

/** One look at one EtlJob. Its phases edit a copy of the status, which is then written once. */
export class Pass {
  readonly job: EtlJob;
  readonly key: string;
  readonly namespace: string;
  readonly services: Services;
  readonly memory: Memory;
  readonly now = Date.now();
  readonly timestamp = new Date(this.now).toISOString();
  status: EtlJobStatus;
  readonly notices: Notice[] = [];
  readonly endedAttempts: EndedAttempt[] = [];
  /** What may be done only once the status that calls for it is stored. */
  readonly afterWrite: (() => Promise<unknown>)[] = [];
  /** What the run waits for, in words. */
  waiting?: { reason: string; message: string };
  wish?: Wish;
  waitsForLocks = false;
  wakeAt = Infinity;

  constructor(job: EtlJob, services: Services, memory: Memory) {
    this.job = job;
    this.key = keyOf(job);
    this.namespace = job.metadata.namespace;
    this.services = services;
    this.memory = memory;
    this.status = structuredClone(job.status);
  }

  /** If the time is yet to come, another pass is made then. */
  hasReached(time: number): boolean {
    if (time > this.now) this.wakeBy(time);
    return time <= this.now;
  }

  wakeBy(time: number): void {
    this.wakeAt = Math.min(this.wakeAt, time);
  }

  /** If there is no room, another pass is made when there is. */
  admit(wish: Wish): boolean {
    if (this.services.capacity.take(this.key, usageOf(this.status), wish)) return true;
    if (!this.wish?.isGroup) this.wish = wish;
    const message = `Waiting under the limit on ${wish.runs > 0 ? 'runs' : 'pods'} at once`;
    this.waiting ??= { reason: 'Queued', message };
    return false;
  }

  tell(type: Notice['type'], reason: string, message: string): void {
    this.notices.push({ type, reason, message });
  }
}

export function after(time: string, seconds: number): number {
  return Date.parse(time) + seconds * 1000;
}
