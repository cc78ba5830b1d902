import type { Failure } from '../errors.js';
import type { VariableScope, VariableValues } from '../kettle/variables.js';
import type { LogLevel } from '../telemetry/log.js';
import type { LoggedRun, StepMetrics } from '../transformation/outcome.js';
import type { JobGraph } from './graph.js';
import type { Counts, Result } from './result.js';

// Everything here is plain data, and crosses processes as JSON.

/** How a job's variables differ from the environment. Null unsets one. */
export type VariableDifferences = Record<string, string | null>;

/** The scope `parent-job` is the job that holds the entry. */
export interface JobVariableChange {
  name: string;
  value: string | null;
  scope: VariableScope;
}

/**
 * What a job starts with. The machine only copies the values of variables, parameters and
 * arguments, so a driver may seal any of them.
 */
export interface JobScope {
  variables: VariableDifferences;
  /** The declared parameters that were given a value. */
  parameters: VariableValues;
  arguments: string[];
  /** What the JOB entries above it chose. */
  logging?: { level: LogLevel; files: string[] };
}

export interface JobLaunch extends JobScope {
  graph: JobGraph;
}

/** How an entry last ended, for the job's log tables. */
export interface EntryVerdict {
  name: string;
  success: boolean;
  errors: number;
  counts: Counts;
  rows: number;
  files: number;
}

export interface JobClosing {
  stopped: boolean;
  failure?: Failure;
  entries: EntryVerdict[];
}

/** One execution of one entry. */
export interface EntryAssignment extends JobScope {
  /** Rises through the run, and is never used again, not even after a resume. */
  id: number;
  /** Of the job. */
  file: string;
  entry: string;
  type: string;
  /** The JOB entries that it runs inside, outermost first. */
  callers: { file: string; entry: string }[];
  /** Kettle's `nr`: how many hops led here. */
  number: number;
  previous: Result;
  /** The variables that have been set for the whole Java virtual machine. */
  jvmNames?: string[];
  /** For an entry that runs once for each row: which of the previous rows, from zero. */
  row?: number;
  /** Present once START has recorded the job in its log tables. */
  logged?: LoggedRun;
  /** The job has ended with `previous`. START runs once more, only to record that. */
  closing?: JobClosing;
}

export interface EntryReport {
  /** With `child`, the result that the sub-job starts from. */
  result: Result;
  variableChanges: JobVariableChange[];
  /** Why it has errors. The code `Unsupported` ends the run, whatever hops there are. */
  failure?: Failure;
  /** The transformation that it ran. */
  transformation?: { name: string; metrics: StepMetrics[] };
  /** The sub-job to run now. Its variables are only those that it does not inherit. */
  child?: JobLaunch;
  /** From the START of a job that has log tables. */
  logged?: LoggedRun;
}
