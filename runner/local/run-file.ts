import path from 'node:path';
import { findEntry } from '../entries/registry.js';
import { toFailure, type Failure } from '../errors.js';
import { acceptPreflight, preflight, warnOfUndeclaredParameters } from '../job/preflight.js';
import { findStep } from '../steps/registry.js';
import type { Logger } from '../telemetry/log.js';
import { countRun, inSpan } from '../telemetry/telemetry.js';
import type { CopyCapture, StepMetrics } from '../transformation/outcome.js';
import { runTransformation, type Host } from '../transformation/run.js';
import { localRequest, type Given } from './request.js';
import { distributeLocally } from './spread/distribute.js';

export interface LocalRun extends Given, Pick<Host, 'signal' | 'onProgress'> {
  /** Fragments are child processes that talk through this server. */
  natsUrl?: string;
  captureRows?: number;
  log: Logger;
}

export interface LocalOutcome {
  /** Absent if the run succeeded. */
  failure?: Failure;
  /** False for a transformation that failed before any row could move. */
  started?: boolean;
  /** Each transformation that ran, with the metrics of its last run. */
  transformations: { name: string; metrics: StepMetrics[] }[];
  captures: CopyCapture[];
}

/** Runs a job or a transformation on this machine. */
export async function runFile(file: string, run: LocalRun): Promise<LocalOutcome> {
  const workload = path.basename(file);
  try {
    const outcome = await inSpan({ name: `run ${workload}` }, () => loadAndRun(file, run));
    countRun({ workload }, outcome.failure?.code);
    return outcome;
  } catch (error) {
    countRun({ workload }, toFailure(error).code);
    throw error;
  }
}

async function loadAndRun(file: string, run: LocalRun): Promise<LocalOutcome> {
  const request = { ...localRequest(file, run), captureRows: run.captureRows };
  const host: Host = {
    findStep,
    log: run.log,
    signal: run.signal,
    onProgress: run.onProgress,
    distribute: distributeLocally(run.natsUrl),
  };
  const checker = { findStep, findEntry, options: request.options, environment: request.variables };
  const model = acceptPreflight(await preflight(request.file, request.parameters, checker));
  warnOfUndeclaredParameters(model, request.parameters, run.log);
  if ('copies' in model) return (await import('./run-job.js')).runJob(model, request, host);
  const { failure, started, metrics, captures } = await runTransformation(request, host, model);
  return { failure, started, captures, transformations: [{ name: path.basename(file), metrics }] };
}
