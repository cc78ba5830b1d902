import type { EtlRepository, EtlRepositoryStatus } from '../../api/etlrepository.js';
import type { Notice } from '../../kube/events.js';
import type { ControllerContext } from '../controller.js';

/** Nobody tells the operator when NATS loses a bundle, or when it misses a report. */
const LONGEST_SLEEP_MS = 20_000;

/** One look at one EtlRepository. Its phases edit a copy of the status, which is written once. */
export class RepositoryPass {
  readonly repository: EtlRepository;
  readonly context: ControllerContext;
  readonly namespace: string;
  readonly status: EtlRepositoryStatus;
  readonly record: NonNullable<EtlRepositoryStatus['run']>;
  readonly now = Date.now();
  readonly timestamp = new Date(this.now).toISOString();
  readonly notices: Notice[] = [];
  /** What may be done only once the status that calls for it is stored. */
  readonly afterWrite: (() => Promise<unknown>)[] = [];
  /** What holds up the poll, in words. */
  obstacle?: string;
  wakeAt = this.now + LONGEST_SLEEP_MS;

  constructor(repository: EtlRepository, context: ControllerContext) {
    this.repository = repository;
    this.context = context;
    this.namespace = repository.metadata.namespace;
    this.status = structuredClone(repository.status);
    this.record = this.status.run ??= { serial: 0 };
  }

  /** The EtlRepository as this pass would leave it. */
  get draft(): EtlRepository {
    return { ...this.repository, status: this.status };
  }

  wakeBy(time: number): void {
    this.wakeAt = Math.min(this.wakeAt, time);
  }

  tell(type: Notice['type'], reason: string, message: string): void {
    this.notices.push({ type, reason, message });
  }
}
