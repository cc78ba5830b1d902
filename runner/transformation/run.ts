import { describeFailure } from '../errors.js';
import { currentTime } from '../options.js';
import { readLogTables } from '../kettle/log-tables.js';
import type { TransformationModel } from '../kettle/transformation.js';
import type { Logger } from '../telemetry/log.js';
import { inSpan, telemetry, underSpan } from '../telemetry/telemetry.js';
import type { FragmentLink } from '../transport/link.js';
import { configureValues } from '../values/defaults.js';
import { executeFragment, type FragmentContext } from './fragment.js';
import {
  combineReports,
  type FragmentReport,
  type StepMetrics,
  type TransformationOutcome,
  type TransformationRequest,
} from './outcome.js';
import { planTransformation, type Plan } from './plan.js';
import { prepareTransformation, type FindStep, type PreparedTransformation } from './prepare.js';
import type { ChildRequest } from './step.js';

/** What a process gives to the transformations that it runs. */
export interface Host {
  findStep: FindStep;
  log: Logger;
  /** Stops the run with an error, whose cause is the signal's reason. */
  signal?: AbortSignal;
  /** Hears the live metrics of some step copies, about twice a second. */
  onProgress?: (metrics: StepMetrics[]) => void;
  /** Awaited before a fragment commits its transactions. If it throws, they roll back. */
  beforeCommit?: () => Promise<void>;
  /**
   * Runs a plan of several fragments in threads, processes or pods, each through `runFragment`,
   * and gives a report for each. Without it, everything runs here.
   */
  distribute?: (
    request: TransformationRequest,
    plan: Plan,
    host: Host,
  ) => Promise<FragmentReport[]>;
}

/** Throws if the file cannot be loaded or is not supported; a failure after that is an outcome. */
export async function runTransformation(
  request: TransformationRequest,
  host: Host,
  loaded?: TransformationModel,
): Promise<TransformationOutcome> {
  const prepared = await prepareHere(request, host, loaded);
  warnOfUnknownTags(prepared, host.log);
  const name = `transformation ${prepared.model.name}`;
  return inSpan({ name }, () => withLogTables(prepared, host, placeAndRun));
}

async function withLogTables(
  prepared: PreparedTransformation,
  host: Host,
  run: (prepared: PreparedTransformation, host: Host) => Promise<TransformationOutcome>,
): Promise<TransformationOutcome> {
  const { model, variables, request } = prepared;
  const tables = readLogTables(model.element, variables, request.options);
  if (!tables) return run(prepared, host);
  const { runLogged } = await import('./logged-run.js');
  return runLogged(prepared, tables, host.log, (logged, log) =>
    run({ ...prepared, request: { ...request, logged } }, { ...host, log }),
  );
}

async function placeAndRun(
  prepared: PreparedTransformation,
  host: Host,
): Promise<TransformationOutcome> {
  const { request } = prepared;
  const placement = host.distribute ? (request.options.placement ?? 'auto') : 'single';
  const plan = planTransformation(prepared, placement);
  const shared = { startedAt: currentTime(request.options), traceparent: telemetry()?.traceparent };
  const outcome = combineReports(
    host.distribute && plan.fragments.length > 1
      ? await host.distribute({ ...request, ...shared }, plan, host)
      : [await executeObserved(prepared, plan, 0, contextOf(prepared, host))],
  );
  const position = ({ step, copy }: { step: string; copy: number }) =>
    plan.copies.findIndex((one) => one.step === step && one.number === copy);
  outcome.metrics.sort((a, b) => position(a) - position(b));
  outcome.captures.sort((a, b) => position(a) - position(b));
  return outcome;
}

/** Runs one fragment of a plan that was made elsewhere. */
export async function runFragment(
  request: TransformationRequest,
  plan: Plan,
  fragment: number,
  link: FragmentLink,
  host: Host,
): Promise<FragmentReport> {
  const prepared = await prepareHere(request, host);
  const context = { ...contextOf(prepared, host), link };
  return underSpan(request.traceparent, () => executeObserved(prepared, plan, fragment, context));
}

/** Not for a child transformation, which may run once for each row. */
async function executeObserved(
  prepared: PreparedTransformation,
  plan: Plan,
  fragment: number,
  context: FragmentContext,
): Promise<FragmentReport> {
  const sdk = telemetry();
  if (!sdk) return executeFragment(prepared, plan, fragment, context);
  const { StepObserver } = await import('./step-observer.js');
  const observer = new StepObserver(sdk, prepared);
  const onProgress = (metrics: StepMetrics[]) => {
    observer.note(metrics);
    context.onProgress?.(metrics);
  };
  const report = await executeFragment(prepared, plan, fragment, { ...context, onProgress });
  observer.conclude(report);
  return report;
}

function prepareHere(
  request: TransformationRequest,
  host: Host,
  loaded?: TransformationModel,
): Promise<PreparedTransformation> {
  configureValues((name) => request.variables[name]);
  return prepareTransformation(request, host.findStep, loaded);
}

function contextOf(parent: PreparedTransformation, host: Host): FragmentContext {
  const { findStep, signal, onProgress, beforeCommit } = host;
  return {
    log: host.log.about(parent.model.name),
    signal,
    onProgress,
    beforeCommit,
    runChild(child, log, parentSignal) {
      const { options, parentJobs, depth = 0 } = parent.request;
      const request = { ...child, options, parentJobs, depth: depth + 1 };
      return runInline(request, { findStep, log, signal: parentSignal });
    },
  };
}

/** Runs a transformation whole in this thread, where the caller can see its rows and state. */
export async function runInline(
  { model, shared, onRows, ...request }: ChildRequest & TransformationRequest,
  host: Host,
): Promise<TransformationOutcome> {
  const prepared = await prepareTransformation(request, host.findStep, model);
  const plan = planTransformation(prepared, 'single');
  return withLogTables(prepared, host, async (own, ownHost) => {
    const context = { ...contextOf(own, ownHost), shared, onRows };
    return combineReports([await executeFragment(own, plan, 0, context)]);
  });
}

function warnOfUnknownTags({ model, steps }: PreparedTransformation, log: Logger): void {
  for (const step of steps) {
    for (const [tag, line] of step.unknownTags) {
      const place = { file: model.file, line, step: step.model.name };
      const cause = `<${tag}> is not a setting of ${step.model.type}, and has no effect`;
      log.warn(describeFailure({ ...place, code: 'Unsupported', cause }));
    }
  }
}
