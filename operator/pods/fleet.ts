import type { Logger } from '../../runner/telemetry/log.js';
import { LABELS } from '../api/names.js';
import { hasStatus } from '../kube/api-error.js';
import type { KubeClient } from '../kube/client.js';
import type { Draft } from '../kube/collection.js';
import { Mirror } from '../kube/mirror.js';
import type { Evidence } from './judge.js';
import { PODS, podStateOf, type Pod, type PodState } from './pod-state.js';
import { findReservedName, type Reserved } from './reserved.js';

/** Every runner pod, as last seen. */
export class Fleet {
  readonly #client: KubeClient;
  readonly #reserved: Reserved;
  readonly #mirror: Mirror<Pod, PodState>;
  readonly #listeners: ((owner: string) => void)[] = [];

  constructor(client: KubeClient, namespace: string | undefined, reserved: Reserved, log: Logger) {
    this.#client = client;
    this.#reserved = reserved;
    this.#mirror = new Mirror(client.collection<Pod>(PODS, namespace), {
      selectors: { labelSelector: LABELS.run },
      view: podStateOf,
      onChange: (_, { owner }) => owner && this.#listeners.forEach((listener) => listener(owner)),
      log,
    });
  }

  start(signal: AbortSignal): Promise<void> {
    return this.#mirror.start(signal);
  }

  /** The listener gets the key of the owner of each pod that changes. */
  onChange(listener: (owner: string) => void): void {
    this.#listeners.push(listener);
  }

  ownedBy(key: string): PodState[] {
    return [...this.#mirror.views.values()].filter((pod) => pod.owner === key);
  }

  /** The mirror lags, so only the API server can say that a pod is not there. */
  async find(namespace: string, name: string): Promise<PodState | undefined> {
    const seen = this.#mirror.views.get(`${namespace}/${name}`);
    if (seen) return seen;
    const pod = await this.#podsIn(namespace).get(name);
    return pod && podStateOf(pod);
  }

  /** Gives the reason if the pod is invalid, or if a quota or a policy forbids it. */
  async create(namespace: string, pod: Draft<Pod>): Promise<Evidence['refusal']> {
    const isAtHome = namespace === this.#reserved.namespace;
    const reserved = isAtHome && findReservedName(pod.spec, this.#reserved);
    if (reserved) return { message: `${reserved} is for the operator alone`, isFinal: true };
    try {
      await this.#podsIn(namespace).create(pod);
      return undefined;
    } catch (error) {
      if (!hasStatus(error, 400, 403, 422)) throw error;
      return { message: error.message, isFinal: error.status !== 403 };
    }
  }

  async delete(namespace: string, { name, uid, deletedAt }: PodState): Promise<void> {
    if (!deletedAt) await this.#podsIn(namespace).delete(name, { uid });
  }

  #podsIn(namespace: string) {
    return this.#client.collection<Pod>(PODS, namespace);
  }
}
