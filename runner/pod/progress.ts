import { create } from '@bufbuild/protobuf';
import { ProgressSchema } from '../../proto/generated/samovar/v1/control_pb.js';
import type { StepMetrics } from '../transformation/outcome.js';
import type { Plan } from '../transformation/plan.js';
import { persistently } from './session.js';
import type { Work } from './work.js';

/** Each message may cost a write of the EtlJob's status. */
const PERIOD_MS = 3000;

const MOST_STEPS = 200;

/** Tells the operator how an attempt stands, and which further pods it needs. */
export class ProgressReporter {
  readonly #work: Work;
  readonly #latest = new Map<string, StepMetrics>();
  #lastSent = new Map<string, StepMetrics>();
  readonly #fragments = new Map<string, number>();
  #order: string[] = [];
  #furtherFragments: string[] = [];
  #sentAt = Date.now();

  constructor(work: Work) {
    this.#work = work;
  }

  note(metrics: StepMetrics[]): void {
    for (const one of metrics) this.#latest.set(keyOf(one), one);
    // One that is lost is soon replaced by the next.
    if (Date.now() - this.#sentAt >= PERIOD_MS) this.#send().catch(() => undefined);
  }

  askForPods(titles: string[], { fragments, copies }: Plan): Promise<void> {
    this.#furtherFragments = titles;
    this.#order = copies.map(({ step, number: copy }) => keyOf({ step, copy }));
    for (const [number, fragment] of fragments.entries()) {
      for (const { step, number: copy } of fragment.copies.map((id) => copies[id])) {
        this.#fragments.set(keyOf({ step, copy }), number);
      }
    }
    return persistently(() => this.#send());
  }

  /** As many as status has room for, and those that went wrong first. */
  countsOf(metrics: StepMetrics[]) {
    const isKept = (step: StepMetrics, index: number) =>
      index < MOST_STEPS - 10 || step.errors > 0 || step.rejected > 0;
    return metrics
      .filter(isKept)
      .slice(0, MOST_STEPS)
      .map((one) => ({
        ...one,
        fragment: this.#fragments.get(keyOf(one)),
        rowsPerSecond: speedOf(one, one.done ? undefined : this.#lastSent.get(keyOf(one))),
      }));
  }

  #send(): Promise<void> {
    const { session, attempt } = this.#work;
    // Pods are first heard of in any order.
    const position = (one: StepMetrics) => this.#order.indexOf(keyOf(one));
    const steps = this.countsOf(
      [...this.#latest.values()].sort((a, b) => position(a) - position(b)),
    );
    const progress = create(ProgressSchema, { steps, furtherFragments: this.#furtherFragments });
    this.#lastSent = new Map(this.#latest);
    this.#sentAt = Date.now();
    return session.store.write('progress', attempt, ProgressSchema, progress);
  }
}

function keyOf({ step, copy }: Pick<StepMetrics, 'step' | 'copy'>): string {
  return `${copy}/${step}`;
}

/** By the counter that has moved most, since a slow step can work long on one batch that it read. */
function speedOf(now: StepMetrics, before?: StepMetrics): number {
  const counters = ['read', 'written', 'input', 'output'] as const;
  const rows = Math.max(...counters.map((counter) => now[counter] - (before?.[counter] ?? 0)));
  const seconds = now.seconds - (before?.seconds ?? 0);
  return seconds > 0 ? rows / seconds : 0;
}
