import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../runner/errors.js';
import type { Logger } from '../../runner/telemetry/log.js';
import { hasStatus } from './api-error.js';
import type { KubeClient } from './client.js';
import type { Collection, KubeObject } from './collection.js';

const LEASES = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', plural: 'leases' };
const LEASE_SECONDS = 15;
const RENEW_DEADLINE_MS = 10_000;
const PERIOD_MS = 2000;

interface Lease extends KubeObject {
  spec: { holderIdentity?: string; leaseDurationSeconds?: number; renewTime?: string };
}

export interface Candidate {
  namespace: string;
  lease: string;
  identity: string;
  log: Logger;
}

/** Leader election. Expiry is judged by how long a lease stays unchanged, so clocks may differ. */
export class Election {
  readonly #leases: Collection<Lease>;
  readonly #candidate: Candidate;
  #seen = { version: '', at: 0 };

  constructor(client: KubeClient, candidate: Candidate) {
    this.#leases = client.collection(LEASES, candidate.namespace);
    this.#candidate = candidate;
  }

  /** Waits to lead. The signal that it gives is aborted when the lead is lost, or with `stop`. */
  async win(stop: AbortSignal): Promise<AbortSignal> {
    while (!stop.aborted && !(await this.#hold())) await sleep(PERIOD_MS);
    const lost = new AbortController();
    const leading = AbortSignal.any([stop, lost.signal]);
    void this.#renew(leading, lost);
    return leading;
  }

  /** Lets the next leader start at once. */
  async resign(): Promise<void> {
    const lease = await this.#leases.get(this.#candidate.lease);
    if (lease?.spec.holderIdentity !== this.#candidate.identity) return;
    await this.#leases.replace({ ...lease, spec: {} });
  }

  async #renew(leading: AbortSignal, lost: AbortController): Promise<void> {
    const deadline = setTimeout(() => lost.abort(new Error('lost the lease')), RENEW_DEADLINE_MS);
    await sleep(PERIOD_MS);
    while (!leading.aborted) {
      if (await this.#hold()) deadline.refresh();
      await sleep(PERIOD_MS);
    }
    clearTimeout(deadline);
  }

  async #hold(): Promise<boolean> {
    const { lease: name, identity, log } = this.#candidate;
    const spec = {
      holderIdentity: identity,
      leaseDurationSeconds: LEASE_SECONDS,
      renewTime: new Date().toISOString().replace('Z', '000Z'),
    };
    try {
      const lease = await this.#leases.get(name);
      if (!lease) return (await this.#leases.create({ metadata: { name }, spec })) !== undefined;
      if (this.#isAnothers(lease)) return false;
      await this.#leases.replace({ ...lease, spec });
      return true;
    } catch (error) {
      if (!hasStatus(error, 409)) log.warn(`cannot hold the lease ${name}: ${messageOf(error)}`);
      return false;
    }
  }

  #isAnothers({ metadata, spec }: Lease): boolean {
    if (metadata.resourceVersion !== this.#seen.version) {
      this.#seen = { version: metadata.resourceVersion, at: performance.now() };
    }
    const expired = performance.now() - this.#seen.at > LEASE_SECONDS * 1000;
    return (
      Boolean(spec.holderIdentity) && spec.holderIdentity !== this.#candidate.identity && !expired
    );
  }
}
