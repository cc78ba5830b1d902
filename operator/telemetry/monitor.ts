import type { RequestListener } from 'node:http';
import { isExported, withTelemetry } from '../../runner/telemetry/telemetry.js';
import { ETL_JOBS, type EtlJob } from '../api/etljob.js';
import { ETL_SCHEDULES, type EtlSchedule } from '../api/etlschedule.js';
import type { ControllerContext } from '../controllers/controller.js';
import { Mirror } from '../kube/mirror.js';
import { readingsOfJob, readingsOfSchedule, type Reading } from './gauges.js';

/** The operator's telemetry. Unless metrics are wanted, it loads and watches nothing for them. */
export class Monitor {
  readonly #hasEndpoint: boolean;
  readonly #hasMetrics: boolean;
  #sources: { views: ReadonlyMap<string, Reading[]> }[] = [];
  /** Answers a scrape by Prometheus. */
  serveMetrics?: RequestListener;

  constructor(hasEndpoint: boolean) {
    this.#hasEndpoint = hasEndpoint;
    this.#hasMetrics = hasEndpoint || isExported('METRICS');
  }

  async around(work: () => Promise<void>): Promise<void> {
    if (!this.#hasMetrics) return withTelemetry(work);
    const { createReaders } = await import('./readers.js');
    const { settings, serveMetrics } = await createReaders(() => this.#read());
    if (this.#hasEndpoint) this.serveMetrics = serveMetrics;
    return withTelemetry(work, settings);
  }

  /** Only the leader reports on runs and schedules, so that none is counted twice. */
  async lead({ client, log, settings }: ControllerContext, signal: AbortSignal): Promise<void> {
    if (!this.#hasMetrics) return;
    const jobs = client.collection<EtlJob>(ETL_JOBS, settings.watchedNamespace);
    const schedules = client.collection<EtlSchedule>(ETL_SCHEDULES, settings.watchedNamespace);
    const shared = { log, onChange: () => undefined };
    const mirrors = [
      new Mirror(jobs, { ...shared, view: readingsOfJob }),
      new Mirror(schedules, { ...shared, view: readingsOfSchedule }),
    ];
    for (const mirror of mirrors) await mirror.start(signal);
    this.#sources = mirrors;
  }

  #read(): Reading[] {
    const value = this.#sources.length > 0 ? 1 : 0;
    const ofObjects = this.#sources.flatMap(({ views }) => [...views.values()].flat());
    return [{ gauge: 'samovar.operator.leading', labels: {}, value }, ...ofObjects];
  }
}
