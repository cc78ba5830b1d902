import { messageOf } from '../../../runner/errors.js';
import { ETL_JOBS, type EtlJob } from '../../api/etljob.js';
import { FINALIZER } from '../../api/names.js';
import { hasStatus } from '../../kube/api-error.js';
import { KeyQueue } from '../../kube/key-queue.js';
import { Mirror } from '../../kube/mirror.js';
import type { Controller, ControllerContext } from '../controller.js';
import { Capacity, usageOf, type Usage } from './capacity.js';
import { finalize } from './clean-up.js';
import { claimOf, Locks, type Claim } from './locks.js';
import { Memory } from './memory.js';
import { Pass, type Services } from './pass.js';
import { reconcile } from './reconcile.js';

const WORKERS = 6;

/** Timers cannot wait for weeks. */
const LONGEST_SLEEP_MS = 3_600_000;

export class EtlJobController implements Controller {
  readonly #services: Services;
  readonly #queue: KeyQueue;
  readonly #jobs: Mirror<
    EtlJob,
    { usage: Usage; claim: Claim | undefined; run: string | undefined }
  >;
  readonly #memories = new Map<string, { uid: string; memory: Memory }>();

  constructor({ client, broker, fleet, log, settings }: ControllerContext) {
    const wake = (key: string) => this.#queue.add(key);
    const { podDefaults, startTimeoutSeconds, limits } = settings;
    const capacity = new Capacity(limits, wake);
    const locks = new Locks(wake);
    this.#services = {
      client,
      broker,
      fleet,
      capacity,
      locks,
      podDefaults,
      startTimeoutSeconds,
      log,
    };
    this.#queue = new KeyQueue({
      workers: WORKERS,
      work: (key) => this.#work(key),
      onError: (key, error) => hasStatus(error, 409) || log.about(key).error(messageOf(error)),
    });
    this.#jobs = new Mirror(client.collection<EtlJob>(ETL_JOBS, settings.watchedNamespace), {
      view: (job) => ({ usage: usageOf(job.status), claim: claimOf(job), run: job.status.run?.id }),
      onChange: wake,
      log,
    });
    fleet.onChange(wake);
    broker.onNews((run) => {
      for (const [key, view] of this.#jobs.views) if (view.run === run) wake(key);
    });
  }

  async start(signal: AbortSignal): Promise<void> {
    await this.#jobs.start(signal);
    for (const [key, { usage, claim }] of this.#jobs.views) {
      this.#services.capacity.record(key, usage);
      this.#services.locks.record(key, claim);
    }
    this.#queue.start(signal);
  }

  /** Reads the EtlJob afresh: acting on a stale copy is how an entry would run twice. */
  async #work(key: string): Promise<number | undefined> {
    const [namespace, name] = key.split('/');
    const jobs = this.#services.client.collection<EtlJob>(ETL_JOBS, namespace);
    let job = await jobs.get(name);
    if (!job || job.metadata.deletionTimestamp) {
      this.#services.capacity.record(key);
      this.#memories.delete(key);
    }
    if (!job) return void this.#services.locks.record(key);

    const { finalizers = [], deletionTimestamp } = job.metadata;
    if (!deletionTimestamp && !finalizers.includes(FINALIZER)) {
      job = await jobs.patchMetadata(job, { finalizers: [...finalizers, FINALIZER] });
    }
    const pass = new Pass(job, this.#services, this.#memoryOf(key, job));
    await (deletionTimestamp ? finalize(pass) : reconcile(pass));
    if (pass.status.finishedAt) pass.memory.forgetRun();
    if (pass.wakeAt === Infinity) return undefined;
    return Math.min(Math.max(pass.wakeAt - Date.now(), 0), LONGEST_SLEEP_MS);
  }

  #memoryOf(key: string, { metadata: { uid } }: EtlJob): Memory {
    if (this.#memories.get(key)?.uid !== uid)
      this.#memories.set(key, { uid, memory: new Memory() });
    return this.#memories.get(key)!.memory;
  }
}
