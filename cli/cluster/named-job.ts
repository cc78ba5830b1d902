import { setTimeout as sleep } from 'node:timers/promises';
import { ETL_JOBS, type EtlJob } from '../../operator/api/etljob.js';
import type { Collection } from '../../operator/kube/collection.js';
import { SamovarError } from '../../runner/errors.js';
import { connect, type Cluster } from './connect.js';

export const POLL_MS = 500;

/** The EtlJob that a verb was given. */
export class NamedJob {
  readonly cluster: Cluster;
  readonly name: string;
  readonly #jobs: Collection<EtlJob>;

  constructor(cluster: Cluster, name: string) {
    this.cluster = cluster;
    // As kubectl prints it.
    this.name = name.replace(/^etljob(\.[\w.]+)?\//, '');
    this.#jobs = cluster.client.collection(ETL_JOBS, cluster.namespace);
  }

  static async open(name: string, namespace?: string): Promise<NamedJob> {
    return new NamedJob(await connect(namespace), name);
  }

  async read(): Promise<EtlJob> {
    const job = await this.#jobs.get(this.name);
    if (job) return job;
    throw new SamovarError(
      'Usage',
      `the namespace ${this.cluster.namespace} has no EtlJob ${this.name}`,
    );
  }

  /** Gives nothing if it is not so by the deadline. */
  async readWhen(
    isWanted: (job: EtlJob) => boolean,
    deadline: number,
  ): Promise<EtlJob | undefined> {
    for (; Date.now() < deadline; await sleep(POLL_MS)) {
      const job = await this.read();
      if (isWanted(job)) return job;
    }
    return undefined;
  }

  /** Whatever its status has done since it was read, which changes every few seconds. */
  async annotate({ metadata: { uid } }: EtlJob, key: string, value: string): Promise<void> {
    const patch = { metadata: { uid, annotations: { [key]: value } } };
    await this.cluster.client.request('PATCH', `${this.#jobs.path}/${this.name}`, patch);
  }
}
