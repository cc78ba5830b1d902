import path from 'node:path';
import { findEntry } from '../entries/registry.js';
import type { Failure } from '../errors.js';
import { acceptPreflight, preflight, warnOfUndeclaredParameters } from '../job/preflight.js';
import { loadEnvironment } from '../kettle/environment.js';
import type { VariableValues } from '../kettle/variables.js';
import type { RunOptions } from '../options.js';
import { findStep } from '../steps/registry.js';
import type { Logger } from '../telemetry/log.js';
import type { CopyCapture, StepMetrics } from '../transformation/outcome.js';
import { runTransformation, type Host } from '../transformation/run.js';
import { distributeLocally } from './spread/distribute.js';

export interface LocalRun extends Pick<Host, 'signal' | 'onProgress'> {
  parameters?: VariableValues;
  arguments?: string[];
  options?: RunOptions;
  /** Fragments are child processes that talk through this server. */
  natsUrl?: string;
  captureRows?: number;
  log: Logger;
}

export interface LocalOutcome {
  /** Absent if the run succeeded. */
  failure?: Failure;
  /** Each transformation that ran, with the metrics of its last run. */
  transformations: { name: string; metrics: StepMetrics[] }[];
  captures: CopyCapture[];
}

/** Runs a job or a transformation on this machine. */
export async function runFile(file: string, run: LocalRun): Promise<LocalOutcome> {
  const request = {
    file: path.resolve(file),
    variables: loadEnvironment(),
    parameters: run.parameters ?? {},
    arguments: run.arguments ?? [],
    options: run.options ?? {},
    captureRows: run.captureRows,
  };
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
  const { failure, metrics, captures } = await runTransformation(request, host, model);
  return { failure, captures, transformations: [{ name: path.basename(file), metrics }] };
}
