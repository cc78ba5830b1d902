import { setTimeout as sleep } from 'node:timers/promises';
import { ETL_JOBS, type EtlJob } from '../../operator/api/etljob.js';
import { ETL_SCHEDULES, type EtlSchedule } from '../../operator/api/etlschedule.js';
import { Ledger, type TickRecord } from '../../operator/controllers/etlschedule/ledger.js';
import { timetableOf, type NewJob } from '../../operator/controllers/etlschedule/runs.js';
import { hasStatus } from '../../operator/kube/api-error.js';
import type { Collection } from '../../operator/kube/collection.js';
import { messageOf, SamovarError } from '../../runner/errors.js';
import type { Cluster } from '../cluster/connect.js';

const POLL_MS = 1000;

/** The API server may restart while a long run goes on. */
const PATIENCE_MS = 300_000;

export interface Ending {
  outcome: TickRecord;
  reason?: string;
  message: string;
}

/** Starts EtlJobs in one namespace, and follows them. */
export class RunClient {
  readonly #cluster: Cluster;
  readonly #jobs: Collection<EtlJob>;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#jobs = cluster.client.collection(ETL_JOBS, cluster.namespace);
  }

  async schedule(name: string): Promise<EtlSchedule> {
    const { client, namespace } = this.#cluster;
    const found = await client.collection<EtlSchedule>(ETL_SCHEDULES, namespace).get(name);
    if (found) return found;
    throw new SamovarError('Usage', `the namespace ${namespace} has no EtlSchedule ${name}`);
  }

  /** False if an EtlJob of that name exists. One that has ended makes way if `isSpent` says so. */
  async start(job: NewJob, isSpent: (old: EtlJob) => boolean): Promise<boolean> {
    const { name } = job.metadata;
    for (;;) {
      if (await this.#jobs.create(job as EtlJob)) return true;
      const old = await this.#jobs.get(name);
      if (old && !old.metadata.deletionTimestamp) {
        if (!old.status.finishedAt || !isSpent(old)) return false;
        const { uid, resourceVersion } = old.metadata;
        await this.#jobs.delete(name, { uid, resourceVersion });
      }
      await sleep(POLL_MS);
    }
  }

  /** Tells each new message, and gives how the run ended, or nothing if its EtlJob is gone. */
  async follow(name: string, tell: (message: string) => void): Promise<Ending | undefined> {
    let told: string | undefined;
    for (;;) {
      const job = await this.#patiently(() => this.#jobs.get(name));
      if (!job) return undefined;
      const { finishedAt, failure, message = '' } = job.status;
      if (finishedAt) {
        return { outcome: failure ? 'Failed' : 'Succeeded', reason: failure?.reason, message };
      }
      if (message && message !== told) tell((told = message));
      await sleep(POLL_MS);
    }
  }

  /** What the ledger says of a tick whose EtlJob is gone. */
  async recall(schedule: string, tick: string | undefined): Promise<Ending> {
    const outcome = tick && outcomeOf(await this.schedule(schedule), tick);
    return { outcome: outcome || 'Failed', message: 'its EtlJob has been deleted' };
  }

  async #patiently<T>(request: () => Promise<T>): Promise<T> {
    const deadline = Date.now() + PATIENCE_MS;
    for (;;) {
      try {
        return await request();
      } catch (error) {
        if (hasStatus(error, 401, 403) || Date.now() > deadline) throw error;
        console.error(`samovar: will ask again: ${messageOf(error)}`);
        await sleep(5 * POLL_MS);
      }
    }
  }
}

export function ledgerOf(schedule: EtlSchedule): Ledger {
  return new Ledger(schedule.status, timetableOf(schedule).zone.id);
}

function outcomeOf(schedule: EtlSchedule, tick: string): TickRecord | undefined {
  return ledgerOf(schedule).outcomeOf(tick);
}
