import { addAbortListener } from 'node:events';
import { describeFailure, messageOf, toFailure } from '../errors.js';
import type { Logger } from '../telemetry/log.js';
import type { FragmentLink } from '../transport/link.js';
import { FragmentRun, type FragmentSurroundings } from './fragment-run.js';
import type { FragmentReport, StepMetrics } from './outcome.js';
import type { Plan } from './plan.js';
import { PortOpener } from './ports.js';
import type { PreparedTransformation } from './prepare.js';
import { RunningStep } from './running-step.js';

const PROGRESS_MS = 500;

/** How long a halted step may take to let go before its resources are closed under it. */
const HALT_GRACE_MS = 3000;

export interface FragmentContext extends FragmentSurroundings {
  /** Stops the run with an error, whose cause is the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (metrics: StepMetrics[]) => void;
  beforeCommit?: () => Promise<void>;
}

/** Runs one fragment through its phases. It reports failures, and never throws. */
export async function executeFragment(
  prepared: PreparedTransformation,
  plan: Plan,
  fragment: number,
  context: FragmentContext,
): Promise<FragmentReport> {
  const { link, signal, log, onProgress } = context;
  const run = new FragmentRun(prepared, context);
  const fail = (error: unknown) => reportFailure(run, log, error);
  link?.onStop((stop) => run.accept(stop));
  const interruption = signal && addAbortListener(signal, () => fail(signal.reason));
  let steps: RunningStep[] = [];
  const progress = setInterval(() => {
    run.updateTimes();
    onProgress?.(steps.map((step) => step.liveMetrics));
  }, PROGRESS_MS);

  try {
    steps = createSteps(prepared, plan, fragment, run, link);
    await runPhases(steps, run, context);
    if (prepared.request.captureRows) run.report.captures = steps.map((step) => step.capture);
  } catch (error) {
    fail(error);
  }
  interruption?.[Symbol.dispose]();
  await closeAll(run, log);
  clearInterval(progress);
  run.updateTimes();
  return run.report;
}

function createSteps(
  prepared: PreparedTransformation,
  plan: Plan,
  fragment: number,
  run: FragmentRun,
  link?: FragmentLink,
): RunningStep[] {
  const opener = new PortOpener(plan, link, run.signal);
  return plan.fragments[fragment].copies.flatMap((id) => {
    const copy = plan.copies[id];
    const ports = opener.open(copy);
    run.watchers.push(ports.changed);
    for (const lane of ports.lanes) run.onClose(() => lane.close());
    const step = prepared.steps.find(({ model }) => model.name === copy.step)!;
    try {
      return new RunningStep(step, copy, ports, run);
    } catch (error) {
      reportFailure(run, run.log, error, copy.step);
      return [];
    }
  });
}

async function runPhases(steps: RunningStep[], run: FragmentRun, context: FragmentContext) {
  const { link, beforeCommit } = context;
  await inEveryStep(steps, run, (step) => step.initialise());
  run.failureSignal.throwIfAborted();
  await link?.reach('initialised', run.failureSignal);
  run.report.started = true;
  await inEveryStep(steps, run, (step) => step.execute());
  run.failureSignal.throwIfAborted();
  await link?.reach('drained', run.failureSignal);
  for (const finish of run.deferred.finish) await finish();
  run.failureSignal.throwIfAborted();
  if (run.deferred.commit.length > 0) await beforeCommit?.();
  for (const commit of run.deferred.commit) await commit();
}

async function inEveryStep(
  steps: RunningStep[],
  run: FragmentRun,
  phase: (step: RunningStep) => Promise<void>,
): Promise<void> {
  if (run.signal.aborted) return;
  const settled = steps.map((step) =>
    phase(step).catch((error: unknown) => {
      // Once steps are told to halt, what they throw is an effect and not a cause.
      if (run.signal.aborted) return;
      step.metrics.errors++;
      reportFailure(run, step.log, error, step.name);
    }),
  );
  let timer: NodeJS.Timeout | undefined;
  let listener: Disposable | undefined;
  const patienceEnded = new Promise((resolve) => {
    listener = addAbortListener(run.signal, () => (timer = setTimeout(resolve, HALT_GRACE_MS)));
  });
  await Promise.race([Promise.all(settled), patienceEnded]);
  listener?.[Symbol.dispose]();
  clearTimeout(timer);
}

function reportFailure(run: FragmentRun, log: Logger, error: unknown, step?: string): void {
  if (run.failureSignal.aborted) return;
  const failure = toFailure(error, { file: run.transformation.file, step });
  log.error(describeFailure(failure));
  if (error instanceof Error && error.stack) log.write('Debug', error.stack);
  run.announce({ kind: 'error', failure });
}

async function closeAll(run: FragmentRun, log: Logger): Promise<void> {
  for (const close of run.deferred.close) {
    try {
      await close();
    } catch (error) {
      log.warn(`could not clean up: ${messageOf(error)}`);
    }
  }
}
