import { messageOf } from '../../../runner/errors.js';
import { ETL_JOBS, type EtlJob } from '../../api/etljob.js';
import {
  ETL_SCHEDULES,
  RUN_ANNOTATIONS,
  SCHEDULE_LABEL,
  type EtlSchedule,
} from '../../api/etlschedule.js';
import { hasStatus } from '../../kube/api-error.js';
import { KeyQueue } from '../../kube/key-queue.js';
import { Mirror } from '../../kube/mirror.js';
import type { Controller, ControllerContext } from '../controller.js';
import { CRON_JOBS, type CronJob } from './cron-job.js';
import { reconcile } from './reconcile.js';
import type { Upstream } from './review.js';

const WORKERS = 4;
const LONGEST_SLEEP_MS = 3_600_000;

/** What a schedule has made: the schedule's name, and all of it that the schedule cares about. */
interface Child {
  owner?: string;
  state: string;
}

export class EtlScheduleController implements Controller {
  readonly #context: ControllerContext;
  readonly #queue: KeyQueue;
  readonly #schedules: Mirror<EtlSchedule, Upstream>;
  readonly #children: { start(signal: AbortSignal): Promise<void> }[];

  constructor(context: ControllerContext) {
    const { client, log, settings } = context;
    this.#context = context;
    this.#queue = new KeyQueue({
      workers: WORKERS,
      work: (key) => this.#work(key),
      onError: (key, error) => hasStatus(error, 404, 409) || log.about(key).error(messageOf(error)),
    });
    this.#schedules = new Mirror<EtlSchedule, Upstream>(
      client.collection(ETL_SCHEDULES, settings.watchedNamespace),
      {
        view: ({ spec: { schedule, timeZone, after }, status }) => {
          return { spec: { schedule, timeZone, after }, status };
        },
        onChange: (key) => this.#wakeWithFollowers(key),
        log,
      },
    );
    this.#children = [this.#follow(ETL_JOBS, childOfJob), this.#follow(CRON_JOBS, childOfCronJob)];
  }

  async start(signal: AbortSignal): Promise<void> {
    for (const mirror of [this.#schedules, ...this.#children]) await mirror.start(signal);
    this.#queue.start(signal);
  }

  /** A run writes its status often, and few of those writes matter here. */
  #follow<T extends EtlJob | CronJob>(resource: typeof ETL_JOBS, view: (object: T) => Child) {
    const { client, log, settings } = this.#context;
    const states = new Map<string, string>();
    const mirror = new Mirror(client.collection<T>(resource, settings.watchedNamespace), {
      selectors: { labelSelector: SCHEDULE_LABEL },
      view,
      onChange: (key, { owner, state }) => {
        if (!mirror.views.has(key)) states.delete(key);
        else if (states.get(key) === state) return;
        else states.set(key, state);
        if (owner) this.#queue.add(sibling(key, owner));
      },
      log,
    });
    return mirror;
  }

  #wakeWithFollowers(key: string): void {
    this.#queue.add(key);
    for (const [other, { spec }] of this.#schedules.views) {
      if (spec.after?.some(({ name }) => sibling(other, name) === key)) this.#queue.add(other);
    }
  }

  async #work(key: string): Promise<number | undefined> {
    const findUpstream = (name: string) => this.#schedules.views.get(sibling(key, name));
    const wakeAt = await reconcile(this.#context, key, findUpstream);
    if (wakeAt === Infinity) return undefined;
    return Math.min(Math.max(wakeAt - Date.now(), 0), LONGEST_SLEEP_MS);
  }
}

/** The key of another object in the same namespace. */
function sibling(key: string, name: string): string {
  return `${key.split('/')[0]}/${name}`;
}

/** Each change counts once a run has ended, since a deletion that met one must be tried again. */
function childOfJob({ metadata, status }: EtlJob): Child {
  const { uid, annotations, deletionTimestamp, resourceVersion } = metadata;
  const state = [uid, deletionTimestamp, status.phase, status.finishedAt && resourceVersion].join();
  return { owner: annotations?.[RUN_ANNOTATIONS.schedule], state };
}

function childOfCronJob({ metadata }: CronJob): Child {
  return { owner: metadata.ownerReferences?.[0]?.name, state: String(metadata.generation) };
}
