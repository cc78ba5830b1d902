import { describeFailure, failed, toFailure, type Failure } from '../errors.js';
import { resolveFile } from '../files/resolve.js';
import { loadJob, runningEntries, type JobModel } from '../kettle/job.js';
import { Variables, type VariableScope } from '../kettle/variables.js';
import type { XmlElement } from '../kettle/xml.js';
import { LIMITS } from '../limits.js';
import { currentTime, type RunOptions } from '../options.js';
import type { Logger } from '../telemetry/log.js';
import { configureValues } from '../values/defaults.js';
import type { EntryAssignment, EntryReport, JobVariableChange } from './assignment.js';
import { withLogFiles } from './entry-log.js';
import type { Entry, JobHost, OpenResult } from './entry.js';
import { openResult, packResult } from './parcels.js';
import { applyDifferences, prepareEntry, type PreparedEntry } from './prepare.js';
import { withErrors } from './result.js';

/** Runs one execution of one entry. It reports failures, and never throws. */
export async function runEntry(
  assignment: EntryAssignment,
  host: JobHost,
  load: (file: string) => Promise<JobModel> = loadJob,
): Promise<EntryReport> {
  const { previous, logging } = assignment;
  const log = host.log.about(assignment.entry);
  const execute = (log: Logger) => executeEntry(assignment, { ...host, log }, load);
  try {
    if (!logging) return await execute(log);
    const files = logging.files.map((file) => resolveFile(file, {}));
    return await withLogFiles(log, logging.level, files, execute);
  } catch (error) {
    const failure = reportError(error, assignment, log);
    return { result: withErrors(previous), variableChanges: [], failure };
  }
}

async function executeEntry(
  assignment: EntryAssignment,
  host: JobHost,
  load: (file: string) => Promise<JobModel>,
): Promise<EntryReport> {
  const { id, previous, file, entry: name, row } = assignment;
  const variables = new Variables(applyDifferences(host.environment, assignment.variables));
  configureValues((variable) => variables.get(variable));
  const job = await load(file);
  const model = runningEntries(job).find((one) => one.name === name);
  if (!model) throw failed('the job no longer has this entry');
  const which = row === undefined ? '' : ` for row ${row + 1}`;
  if (!assignment.closing) host.log.about(job.name).basic(`Starting entry [${name}]${which}`);
  const prepared = await prepareEntry(model, job, variables, host);
  const entry = new RunningEntry(prepared, job, variables, assignment, host);
  await entry.execute();
  refuseTooManyVariables(assignment, entry.variableChanges);
  const result = packResult(entry.result, id, previous);
  return { ...entry.report, result, variableChanges: entry.variableChanges };
}

function refuseTooManyVariables({ variables }: EntryAssignment, changes: JobVariableChange[]) {
  if (changes.length === 0) return;
  const all = new Map(Object.entries(variables));
  for (const { name, value } of changes) all.set(name, value);
  if (all.size > LIMITS.variables) {
    throw failed(`the job would have more variables than the limit of ${LIMITS.variables}`);
  }
  const length = [...all].reduce(
    (sum, [name, value]) => sum + name.length + (value?.length ?? 0),
    0,
  );
  if (length > LIMITS.variablesLength) {
    throw failed(
      `the job's variables would pass the limit of ${LIMITS.variablesLength} characters`,
    );
  }
}

function reportError(error: unknown, { file, entry }: EntryAssignment, log: Logger): Failure {
  const failure = toFailure(error, { file, entry });
  log.error(describeFailure(failure));
  if (error instanceof Error && error.stack) log.write('Debug', error.stack);
  return duringRun(failure);
}

/** Once a run has begun, a called file that cannot be loaded is an ordinary failure. */
export function duringRun(failure: Failure): Failure {
  return failure.code === 'Unsupported' ? failure : { ...failure, code: 'Failed' };
}

class RunningEntry implements Entry {
  readonly name: string;
  readonly element: XmlElement;
  readonly settings: unknown;
  readonly job: JobModel;
  readonly variables: Variables;
  readonly options: RunOptions;
  readonly log: Logger;
  readonly signal: AbortSignal;
  readonly result: OpenResult;
  readonly assignment: EntryAssignment;
  readonly host: JobHost;
  readonly report: Entry['report'] = {};
  readonly variableChanges: JobVariableChange[] = [];
  readonly #prepared: PreparedEntry;

  constructor(
    prepared: PreparedEntry,
    job: JobModel,
    variables: Variables,
    assignment: EntryAssignment,
    host: JobHost,
  ) {
    this.#prepared = prepared;
    this.name = prepared.model.name;
    this.element = prepared.model.element;
    this.settings = prepared.settings;
    this.job = job;
    this.variables = variables;
    this.options = host.options;
    this.log = host.log;
    this.signal = host.signal ?? new AbortController().signal;
    this.result = openResult(assignment.previous);
    this.assignment = assignment;
    this.host = host;
  }

  async execute(): Promise<void> {
    this.#warnOfUnknownTags();
    try {
      this.signal.throwIfAborted();
      this.result.success = await this.#prepared.declaration.run(this);
    } catch (error) {
      this.addError(this.signal.aborted ? this.signal.reason : error);
      this.result.success = false;
    }
  }

  setVariable(name: string, value: string | null, scope: VariableScope = 'parent-job'): void {
    if (value === null) this.variables.unset(name);
    else this.variables.set(name, value);
    this.variableChanges.push({ name, value, scope });
  }

  addResultFile(url: string, details: Parameters<Entry['addResultFile']>[1] = {}): void {
    const origins = { parentOrigin: this.job.name, origin: this.name };
    const time = currentTime(this.options);
    const file = { url, type: 'GENERAL' as const, comment: '', ...origins, time, ...details };
    this.result.files = [...this.result.files, file];
  }

  addError(error: unknown): void {
    const failure = reportError(error, this.assignment, this.log);
    this.report.failure ??= failure;
    this.result.errors++;
  }

  #warnOfUnknownTags(): void {
    for (const [tag, line] of this.#prepared.unknownTags) {
      const place = { file: this.job.file, line, entry: this.name };
      const cause = `<${tag}> is not a setting of ${this.#prepared.model.type}, and has no effect`;
      this.log.warn(describeFailure({ ...place, code: 'Unsupported', cause }));
    }
  }
}
