import type { Sdk } from '../telemetry/sdk.js';
import type { FragmentReport, StepMetrics } from './outcome.js';
import type { PreparedTransformation } from './prepare.js';

export const ROW_KINDS = ['read', 'written', 'input', 'output', 'updated', 'rejected'] as const;

/** Turns the counters that a fragment keeps anyway into metrics, and a span for each step copy. */
export class StepObserver {
  readonly #sdk: Sdk;
  readonly #prepared: PreparedTransformation;
  readonly #began = Date.now();
  readonly #counted = new Map<string, StepMetrics>();
  readonly #rows;
  readonly #blocked;
  readonly #starved;
  readonly #fill;

  constructor(sdk: Sdk, prepared: PreparedTransformation) {
    const { meter } = sdk;
    this.#sdk = sdk;
    this.#prepared = prepared;
    this.#rows = meter.createCounter('samovar.step.rows', {
      description: "Rows, by Kettle's counters.",
    });
    this.#blocked = meter.createCounter('samovar.step.blocked_seconds', {
      description: 'Time spent waiting for a full rowset.',
    });
    this.#starved = meter.createCounter('samovar.step.starved_seconds', {
      description: 'Time spent waiting for an empty rowset.',
    });
    this.#fill = meter.createGauge('samovar.step.rowset_fill_ratio', {
      description: 'How full the fullest rowset that the step writes is.',
    });
  }

  note(metrics: StepMetrics[]): void {
    for (const now of metrics) {
      const key = `${now.copy}/${now.step}`;
      const before = this.#counted.get(key);
      const growthOf = (counter: keyof StepMetrics & `${string}Seconds`) =>
        now[counter] - (before?.[counter] ?? 0);
      const labels = { transformation: this.#prepared.model.name, step: now.step, copy: now.copy };
      for (const kind of ROW_KINDS) {
        const rows = now[kind] - (before?.[kind] ?? 0);
        if (rows > 0) this.#rows.add(rows, { ...labels, kind });
      }
      this.#blocked.add(growthOf('blockedSeconds'), labels);
      this.#starved.add(growthOf('starvedSeconds'), labels);
      this.#fill.record(now.outputFill ?? 0, labels);
      this.#counted.set(key, { ...now });
    }
  }

  conclude({ metrics }: FragmentReport): void {
    this.note(metrics);
    for (const one of metrics) {
      const step = this.#prepared.steps.find(({ model }) => model.name === one.step);
      this.#sdk.record({
        name: `step ${one.step}`,
        start: this.#began,
        end: this.#began + one.seconds * 1000,
        error: one.errors > 0 ? 'Failed' : undefined,
        attributes: {
          'samovar.step.type': step?.model.type,
          'samovar.step.copy': one.copy,
          'samovar.step.blocked_seconds': one.blockedSeconds,
          'samovar.step.starved_seconds': one.starvedSeconds,
          ...Object.fromEntries(ROW_KINDS.map((kind) => [`samovar.rows.${kind}`, one[kind]])),
        },
      });
    }
  }
}
