import type { Failure } from '../errors.js';
import type { VariableChange, VariableValues } from '../kettle/variables.js';
import type { RunOptions } from '../options.js';
import type { StoredRows } from '../rows/stored-rows.js';
import type { Stop } from '../transport/link.js';

// Everything here is plain data, and crosses processes as JSON.

export interface ResultFile {
  /** A `file://` or `s3://` URL. */
  url: string;
  type: 'GENERAL' | 'LOG' | 'ERRORLINE' | 'ERROR' | 'WARNING';
  /** The transformation or job, and its step or entry. */
  parentOrigin: string;
  origin: string;
  comment: string;
  time: number;
}

/** How the previous job entry ended, for SystemInfo. */
export interface PreviousVerdict {
  success: boolean;
  errors: number;
  exitStatus: number;
  entryNumber: number;
  counts: Partial<Record<string, number>>;
}

/** Where a date range starts when no earlier run is on record. */
export const EARLIEST_DATE = -2_208_992_400_000;

/** What a run learns from its log table. */
export interface LoggedRun {
  batchId: number;
  /** Where the date range of the last run that succeeded ended. */
  start: number;
  end: number;
  channelId: string;
}

export interface TransformationRequest {
  /** An absolute path. */
  file: string;
  /** What it inherits from its job or from the environment. */
  variables: VariableValues;
  /** Values for its declared parameters. */
  parameters: VariableValues;
  arguments: string[];
  /** What the previous job entry passed on. */
  previous?: { rows: StoredRows[]; files: ResultFile[] } & Partial<PreviousVerdict>;
  options: RunOptions;
  /** How many jobs and transformations it runs inside. */
  depth?: number;
  /** The run's clock when it began, where several fragments must agree on it. */
  startedAt?: number;
  /** How many of those are jobs. */
  parentJobs?: number;
  /** Present if it has a log table; and the same for the job that runs it. */
  logged?: LoggedRun;
  loggedJob?: LoggedRun;
  /** Keep this many of the first rows of each step. */
  captureRows?: number;
  /** The span that the steps of its fragments belong under. */
  traceparent?: string;
}

/** Kettle's counters. The engine keeps `read`, `written`, `rejected` and `errors`. */
export interface Counters {
  read: number;
  written: number;
  input: number;
  output: number;
  updated: number;
  rejected: number;
  errors: number;
}

export interface StepMetrics extends Counters {
  step: string;
  copy: number;
  seconds: number;
  done: boolean;
  /** Time spent waiting for a full rowset, and for an empty one. */
  blockedSeconds: number;
  starvedSeconds: number;
  /** Which of the two it waits for now. */
  waiting?: 'output' | 'input';
  /** In live metrics: how full the fullest rowset that it writes is, from 0 to 1. */
  outputFill?: number;
}

export interface CopyCapture {
  step: string;
  copy: number;
  rowCount: number;
  errorRowCount: number;
  first: StoredRows;
}

export interface FragmentReport {
  stop?: Stop;
  /** Whether every step was initialised, so that rows could move. */
  started?: boolean;
  metrics: StepMetrics[];
  rows: StoredRows[];
  files: ResultFile[];
  variableChanges: VariableChange[];
  captures: CopyCapture[];
}

export interface TransformationOutcome extends FragmentReport {
  /** Absent if the run succeeded. */
  failure?: Failure;
}

export function emptyReport(stop?: Stop): FragmentReport {
  return { stop, metrics: [], rows: [], files: [], variableChanges: [], captures: [] };
}

export function combineReports(reports: FragmentReport[]): TransformationOutcome {
  // The fragment where an error arose knows it best; the others only heard of it.
  const atFault = reports.filter((report) => report.metrics.some((step) => step.errors > 0));
  const stops = [...atFault, ...reports].flatMap((report) => report.stop ?? []);
  const error = stops.find((stop) => stop.kind === 'error');
  return {
    stop: error ?? stops.at(0),
    failure: error?.failure,
    started: reports.some((report) => report.started),
    metrics: reports.flatMap((report) => report.metrics),
    rows: reports.flatMap((report) => report.rows),
    files: reports.flatMap((report) => report.files),
    variableChanges: reports.flatMap((report) => report.variableChanges),
    captures: reports.flatMap((report) => report.captures),
  };
}
