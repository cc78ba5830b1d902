import { create } from '@bufbuild/protobuf';
import { ProgressSchema } from '../../proto/generated/samovar/v1/control_pb.js';
import type { StepMetrics } from '../transformation/outcome.js';
import { persistently } from './session.js';
import { stepCounts, type Work } from './work.js';

/** Each message may cost a write of the EtlJob's status. */
const PERIOD_MS = 5000;

/** Tells the operator how an attempt stands, and which further pods it needs. */
export class ProgressReporter {
  readonly #work: Work;
  readonly #metrics = new Map<string, StepMetrics>();
  #furtherFragments: string[] = [];
  #sentAt = Date.now();

  constructor(work: Work) {
    this.#work = work;
  }

  note(metrics: StepMetrics[]): void {
    for (const one of metrics) this.#metrics.set(`${one.copy}/${one.step}`, one);
    // One that is lost is soon replaced by the next.
    if (Date.now() - this.#sentAt >= PERIOD_MS) this.#send().catch(() => undefined);
  }

  askForPods(titles: string[]): Promise<void> {
    this.#furtherFragments = titles;
    return persistently(() => this.#send());
  }

  #send(): Promise<void> {
    const { session, attempt } = this.#work;
    const steps = stepCounts([...this.#metrics.values()]);
    const progress = create(ProgressSchema, { steps, furtherFragments: this.#furtherFragments });
    this.#sentAt = Date.now();
    return session.store.write('progress', attempt, ProgressSchema, progress);
  }
}
