import path from 'node:path';
import { kindOfFile } from './runner/job/preflight.js';
import { loadJob, runningEntries } from './runner/kettle/job.js';
import type { Parameter } from './runner/kettle/parameters.js';
import { loadTransformation, runningSteps } from './runner/kettle/transformation.js';
import type { Given } from './runner/local/request.js';
import { runFile, type LocalOutcome } from './runner/local/run-file.js';
import { Logger, logToConsole, type LogLevel, type LogSink } from './runner/telemetry/log.js';

export { checkPaths as check } from './runner/check/check.js';
export type { CheckedFile, CheckReport, CheckSettings } from './runner/check/check.js';
export type { Finding, FindingCode } from './runner/check/findings.js';
export { describeFailure, SamovarError, type ErrorCode, type Failure } from './runner/errors.js';
export type { Parameter } from './runner/kettle/parameters.js';
export type { RunOptions } from './runner/options.js';
export type { LogLevel, LogRecord } from './runner/telemetry/log.js';
export type { StepMetrics } from './runner/transformation/outcome.js';

export interface KettleFile {
  kind: 'job' | 'transformation';
  name: string;
  parameters: Parameter[];
  /** The steps or entries that would run. */
  parts: { name: string; type: string }[];
}

/** Reads one `.ktr` or `.kjb`. Throws a SamovarError if it cannot. */
export async function load(file: string): Promise<KettleFile> {
  const kind = kindOfFile(file);
  const model = await (kind === 'job' ? loadJob : loadTransformation)(path.resolve(file));
  const running = 'copies' in model ? runningEntries(model) : runningSteps(model);
  const parts = running.map(({ name, type }) => ({ name, type }));
  return { kind, name: model.name, parameters: model.parameters, parts };
}

export interface RunSettings extends Given {
  logLevel?: LogLevel;
  /** By default, records go to the console as Kettle's lines. */
  onLog?: LogSink;
  /** Aborting it stops the run, which rolls back and fails. */
  signal?: AbortSignal;
}

export interface RunResult extends Pick<LocalOutcome, 'failure' | 'transformations'> {
  succeeded: boolean;
}

/** Runs a file here. Throws a SamovarError if it cannot start; a later failure is a result. */
export async function run(file: string, settings: RunSettings = {}): Promise<RunResult> {
  const { logLevel, onLog = logToConsole, ...given } = settings;
  const log = new Logger(onLog, logLevel);
  const { failure, transformations } = await runFile(file, { ...given, log });
  return { succeeded: !failure, failure, transformations };
}
