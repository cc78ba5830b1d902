import { setMaxListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { failed, fromFailure } from '../errors.js';
import { sameName, type TransformationModel } from '../kettle/transformation.js';
import type { VariableChange, Variables } from '../kettle/variables.js';
import { LIMITS } from '../limits.js';
import { currentTime, type RunOptions } from '../options.js';
import type { Batch } from '../rows/batch.js';
import { storeRows } from '../rows/stored-rows.js';
import type { Logger } from '../telemetry/log.js';
import type { FragmentLink, Stop } from '../transport/link.js';
import type { Wakeup } from '../wakeup.js';
import { emptyReport, type StepMetrics, type TransformationRequest } from './outcome.js';
import type { PreparedTransformation } from './prepare.js';
import type { ChildRequest, Run } from './step.js';
import type { StepCopy } from './wiring.js';

/** How long steps may keep timers, signals and sockets waiting. */
const BREATH_MS = 10;

const SEVERITY = { safe: 1, abort: 2, error: 3 };

export interface FragmentSurroundings extends Pick<ChildRequest, 'shared' | 'onRows'> {
  log: Logger;
  link?: FragmentLink;
  runChild: (
    request: ChildRequest,
    log: Logger,
    signal: AbortSignal,
  ) => ReturnType<Run['runChild']>;
}

/** The state that a fragment's step copies share: stops, results and deferred work. */
export class FragmentRun implements Run {
  readonly transformation: TransformationModel;
  readonly request: TransformationRequest;
  readonly options: RunOptions;
  readonly variables: Variables;
  readonly startedAt: number;
  readonly log: Logger;
  readonly onRows: ChildRequest['onRows'];
  readonly report = emptyReport();
  readonly deferred = { finish: [], commit: [], close: [] } as Record<
    'finish' | 'commit' | 'close',
    (() => unknown)[]
  >;
  /** Notified when a step copy is done. */
  readonly watchers: Wakeup[] = [];
  readonly #surroundings: FragmentSurroundings;
  readonly #awaited: readonly string[];
  readonly #shared: Map<string, unknown>;
  readonly #halt = new AbortController();
  readonly #failure = new AbortController();
  readonly #began = performance.now();
  #lastBreath = performance.now();
  #resultRowCount = 0;

  constructor(prepared: PreparedTransformation, surroundings: FragmentSurroundings) {
    this.transformation = prepared.model;
    this.request = prepared.request;
    this.options = prepared.request.options;
    this.variables = prepared.variables;
    this.startedAt = prepared.request.startedAt ?? currentTime(this.options);
    this.log = surroundings.log;
    this.onRows = surroundings.onRows;
    this.#surroundings = surroundings;
    this.#shared = new Map(surroundings.shared);
    this.#awaited = prepared.steps.flatMap(
      ({ declaration, settings }) => declaration.waitsFor?.(settings) ?? [],
    );
    setMaxListeners(0, this.#halt.signal);
  }

  get signal(): AbortSignal {
    return this.#halt.signal;
  }

  /** Aborted by an error alone. */
  get failureSignal(): AbortSignal {
    return this.#failure.signal;
  }

  stop(kind: 'abort' | 'safe'): void {
    this.announce({ kind });
  }

  announce(stop: Stop): void {
    if (this.accept(stop)) this.#surroundings.link?.announceStop(stop);
  }

  /** A stop counts only if it is graver than the one before. */
  accept(stop: Stop): boolean {
    const earlier = this.report.stop;
    if (earlier && SEVERITY[earlier.kind] >= SEVERITY[stop.kind]) return false;
    this.report.stop = stop;
    if (stop.kind === 'error') this.#failure.abort(fromFailure(stop.failure));
    if (stop.kind !== 'safe') this.#halt.abort(failed('the run was stopped'));
    return true;
  }

  /** Lets the event loop turn now and then, and throws if steps must halt. */
  async breathe(): Promise<void> {
    if (performance.now() - this.#lastBreath > BREATH_MS) {
      await setImmediate();
      this.#lastBreath = performance.now();
    }
    this.signal.throwIfAborted();
  }

  track({ step, number }: StepCopy): StepMetrics {
    const counters = {
      read: 0,
      written: 0,
      input: 0,
      output: 0,
      updated: 0,
      rejected: 0,
      errors: 0,
    };
    const times = { seconds: 0, blockedSeconds: 0, starvedSeconds: 0 };
    const metrics = { step, copy: number, ...counters, ...times, done: false };
    this.report.metrics.push(metrics);
    return metrics;
  }

  /** Brings `seconds` up to date for the copies that still run. */
  updateTimes(): void {
    for (const metrics of this.report.metrics) {
      if (!metrics.done) metrics.seconds = (performance.now() - this.#began) / 1000;
    }
  }

  markDone(metrics: StepMetrics): void {
    this.updateTimes();
    metrics.done = true;
    for (const watcher of this.watchers) watcher.notify();
  }

  metricsOf(step: string): StepMetrics[] {
    return this.report.metrics.filter((metrics) => sameName(metrics.step, step));
  }

  isAwaited(step: string): boolean {
    return this.#awaited.some((name) => sameName(name, step));
  }

  shared<T>(key: string, create: () => T): T {
    if (!this.#shared.has(key)) this.#shared.set(key, create());
    return this.#shared.get(key) as T;
  }

  setVariable(change: VariableChange): void {
    this.report.variableChanges.push(change);
  }

  addResultRows(batch: Batch): void {
    this.#resultRowCount += batch.length;
    if (this.#resultRowCount > LIMITS.resultRows) {
      throw failed(`the result has more rows than the limit of ${LIMITS.resultRows}`);
    }
    this.report.rows.push(storeRows(batch));
  }

  runChild(request: ChildRequest, log: Logger): ReturnType<Run['runChild']> {
    return this.#surroundings.runChild(request, log, this.signal);
  }

  onFinish(finish: () => unknown): void {
    this.deferred.finish.push(finish);
  }

  onCommit(commit: () => unknown): void {
    this.deferred.commit.push(commit);
  }

  onClose(close: () => unknown): void {
    this.deferred.close.unshift(close);
  }
}
