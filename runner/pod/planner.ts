import { setMaxListeners } from 'node:events';
import { ReportSchema } from '../../proto/generated/samovar/v1/control_pb.js';
import { failed, messageOf } from '../errors.js';
import type { FragmentReport, StepMetrics } from '../transformation/outcome.js';
import type { TransformationRequest } from '../transformation/outcome.js';
import type { Plan } from '../transformation/plan.js';
import type { Host } from '../transformation/run.js';
import { OBJECT_NAMES } from '../transport/control/run-objects.js';
import { Attempt } from '../transport/nats/attempt.js';
import type { SharedPlan } from './fragment.js';
import { fragmentTask } from './layout.js';
import type { ProgressReporter } from './progress.js';
import { persistently } from './session.js';
import type { ReportDraft, Work } from './work.js';

/** Runs a transformation's first fragment in the entry's own pod, and has pods made for the rest. */
export class Planner {
  readonly #work: Work;
  readonly #progress: ProgressReporter;
  /** Set if a pod or the link broke down. It stands in for whatever the entry makes of that. */
  breakdown?: ReportDraft['outcome'];
  readonly fileChanges: string[] = [];
  archiveProblem?: string;

  constructor(work: Work, progress: ProgressReporter) {
    this.#work = work;
    this.#progress = progress;
  }

  async distribute(
    request: TransformationRequest,
    plan: Plan,
    host: Host,
  ): Promise<FragmentReport[]> {
    const { session, attempt } = this.#work;
    const rowsets = new Attempt(session.store.connection, attempt);
    const unwatch = rowsets.watchProgress((_, metrics) =>
      this.#progress.note(metrics as StepMetrics[]),
    );
    try {
      await rowsets.create();
      const reports = await this.#run({ request, plan, level: host.log.level }, host);
      // The operator removes them if this fails, and the rows are where they belong either way.
      await Promise.allSettled([
        rowsets.delete(),
        session.store.objects.delete(OBJECT_NAMES.plan(attempt)),
      ]);
      return reports;
    } catch (error) {
      this.breakdown ??= { case: 'lost', value: messageOf(error) };
      throw error;
    } finally {
      unwatch();
    }
  }

  async #run(shared: SharedPlan, host: Host): Promise<FragmentReport[]> {
    const { session, attempt } = this.#work;
    const { fragments, copies } = shared.plan;
    const sealed = session.sealer.encrypt(JSON.stringify(shared));
    await persistently(() => session.store.objects.put(OBJECT_NAMES.plan(attempt), sealed));
    const titles = fragments.slice(1).map((fragment) => {
      const names = fragment.copies.slice(0, 3).map((id) => copies[id].step);
      return names.join(', ').slice(0, 200);
    });
    await this.#progress.askForPods(titles, shared.plan);

    const { runLinked } = await import('./fragment.js');
    setMaxListeners(0, session.signal);
    const others = Promise.all(
      titles.map((_, index) => this.#reportOf(fragmentTask(attempt, index + 1))),
    );
    // A pod that breaks down before it joins the others would be waited for without end.
    const broken = new AbortController();
    others.catch((error: unknown) => broken.abort(error));
    const signal = AbortSignal.any([host.signal ?? session.signal, broken.signal]);
    const own = checkLink(await runLinked(this.#work, shared, 0, { ...host, signal }));
    return [own, ...(await others)];
  }

  /** If the fragment's pod dies first, the operator ends this wait. */
  async #reportOf(task: string): Promise<FragmentReport> {
    const { session } = this.#work;
    const { outcome, fileChanges, logTail, archiveProblem } = await session.awaitValue(
      'part',
      task,
      ReportSchema,
    );
    this.archiveProblem ||= archiveProblem;
    if (logTail) session.log.keep(`${logTail}\n`);
    if (outcome.case !== 'fragmentObject') {
      this.breakdown ??= outcome;
      throw failed('one of the pods of the transformation broke down');
    }
    this.fileChanges.push(...fileChanges);
    const sealed = await persistently(() => session.store.objects.get(outcome.value));
    return checkLink(JSON.parse(session.sealer.decrypt(sealed)) as FragmentReport);
  }
}

/** A link that broke is no failure of the steps. */
function checkLink(report: FragmentReport): FragmentReport {
  const { stop } = report;
  if (stop?.kind === 'error' && stop.lost) throw failed(stop.failure.cause);
  return report;
}
