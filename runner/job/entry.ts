import type { JobModel } from '../kettle/job.js';
import type { VariableScope, Variables, VariableValues } from '../kettle/variables.js';
import type { XmlElement } from '../kettle/xml.js';
import type { RunOptions } from '../options.js';
import type { StoredRows } from '../rows/stored-rows.js';
import type { Logger } from '../telemetry/log.js';
import type { ResultFile } from '../transformation/outcome.js';
import type { Host } from '../transformation/run.js';
import type { EntryAssignment, EntryReport } from './assignment.js';
import type { FindEntry } from './declaration.js';
import type { Verdict } from './result.js';

/** What a process gives to the entries that it runs. */
export interface JobHost extends Host {
  findEntry: FindEntry;
  /** The variables that every job starts from. */
  environment: VariableValues;
  options: RunOptions;
  /** How many jobs and transformations the whole job runs inside. */
  depth?: number;
  /** How many of those are jobs. */
  parentJobs?: number;
}

/** The previous entry's result, for this one to change. Lists are replaced, never edited. */
export interface OpenResult extends Verdict {
  /** See `result-rows.ts` for ways to read them. */
  rows: readonly StoredRows[];
  files: readonly ResultFile[];
}

/** What one execution of an entry works with. */
export interface Entry<S = unknown> {
  readonly name: string;
  readonly element: XmlElement;
  readonly settings: S;
  readonly job: JobModel;
  readonly variables: Variables;
  readonly options: RunOptions;
  readonly log: Logger;
  /** Aborted when the entry must halt. Pass it to anything that waits. */
  readonly signal: AbortSignal;
  readonly result: OpenResult;
  /** The job's arguments and parameters, the callers, and the row. */
  readonly assignment: EntryAssignment;
  readonly host: JobHost;
  /** For entries that run a transformation or a sub-job. */
  readonly report: Pick<EntryReport, 'failure' | 'transformation' | 'child' | 'logged'>;
  /** Null unsets it. The scope `parent-job` is the job that holds the entry. */
  setVariable(name: string, value: string | null, scope?: VariableScope): void;
  addResultFile(url: string, details?: Partial<Pick<ResultFile, 'type' | 'comment'>>): void;
  /** Logs an error and counts it, for an entry that goes on afterwards. */
  addError(error: unknown): void;
}
