import { messageOf } from '../../../runner/errors.js';
import { ETL_REPOSITORIES, type EtlRepository } from '../../api/etlrepository.js';
import { FINALIZER } from '../../api/names.js';
import { hasStatus } from '../../kube/api-error.js';
import { KeyQueue } from '../../kube/key-queue.js';
import { Mirror } from '../../kube/mirror.js';
import type { Controller, ControllerContext } from '../controller.js';
import { finalize } from './clean-up.js';
import { RepositoryPass } from './pass.js';
import { reconcile } from './reconcile.js';

const WORKERS = 2;

export class EtlRepositoryController implements Controller {
  readonly #context: ControllerContext;
  readonly #queue: KeyQueue;
  readonly #repositories: Mirror<EtlRepository, { poll: string | undefined }>;

  constructor(context: ControllerContext) {
    const { client, broker, fleet, log, settings } = context;
    const wake = (key: string) => this.#queue.add(key);
    this.#context = context;
    this.#queue = new KeyQueue({
      workers: WORKERS,
      work: (key) => this.#work(key),
      onError: (key, error) => hasStatus(error, 409) || log.about(key).error(messageOf(error)),
    });
    const all = client.collection<EtlRepository>(ETL_REPOSITORIES, settings.watchedNamespace);
    this.#repositories = new Mirror(all, {
      view: ({ status }) => ({ poll: status.run?.poll?.id }),
      onChange: wake,
      log,
    });
    fleet.onChange((owner) => this.#repositories.views.has(owner) && wake(owner));
    broker.onNews((run) => {
      for (const [key, { poll }] of this.#repositories.views) if (poll === run) wake(key);
    });
  }

  async start(signal: AbortSignal): Promise<void> {
    await this.#repositories.start(signal);
    this.#queue.start(signal);
  }

  async #work(key: string): Promise<number | undefined> {
    const [namespace, name] = key.split('/');
    const repositories = this.#context.client.collection<EtlRepository>(
      ETL_REPOSITORIES,
      namespace,
    );
    let repository = await repositories.get(name);
    if (!repository) return undefined;
    const { finalizers = [], deletionTimestamp } = repository.metadata;
    if (!deletionTimestamp && !finalizers.includes(FINALIZER)) {
      const change = { finalizers: [...finalizers, FINALIZER] };
      repository = await repositories.patchMetadata(repository, change);
    }
    const pass = new RepositoryPass(repository, this.#context);
    await (deletionTimestamp ? finalize(pass) : reconcile(pass));
    return Math.max(pass.wakeAt - Date.now(), 0);
  }
}
