import { fromFailure, toFailure, type Failure, type Place } from '../errors.js';
import { loadJob, runningEntries, type JobModel } from '../kettle/job.js';
import { readLogTables } from '../kettle/log-tables.js';
import { activateParameters } from '../kettle/parameters.js';
import type { Call, FileKind } from '../kettle/reference.js';
import { loadTransformation, runningSteps, sameName } from '../kettle/transformation.js';
import type { TransformationModel } from '../kettle/transformation.js';
import { Variables, type VariableValues } from '../kettle/variables.js';
import { LIMITS } from '../limits.js';
import type { Logger } from '../telemetry/log.js';
import { prepareStep, transformationVariables } from '../transformation/prepare.js';
import { refuseUnbuiltTransformationFeatures } from '../transformation/refusals.js';
import { findDatabaseClock } from './database-clock.js';
import type { JobHost } from './entry.js';
import { ownVariables, prepareEntry } from './prepare.js';
import { EXTENSIONS, resolveReference, type Caller } from './resolve-reference.js';

export type PreflightHost = Pick<JobHost, 'findEntry' | 'findStep' | 'options' | 'environment'> & {
  /** Files that the caller has read already. */
  loaded?: PreflightReport['models'];
};

export interface CallSite extends Place {
  /** Absent if the file was not found, which may be since only the run can work its path out. */
  target?: string;
  problem?: Failure;
}

export interface PreflightReport {
  /** Each file that was read, the first one first. */
  models: Map<string, JobModel | TransformationModel>;
  calls: CallSite[];
  /** All that is wrong with them, each once. */
  problems: Failure[];
  /** The first problem that forbids the run. A called file that cannot be loaded does not. */
  refusal?: Failure;
}

interface Visit extends Omit<Call, 'reference'> {
  kind: FileKind;
  file: string;
  variables: VariableValues;
  /** Those of the variables that the call itself gives. */
  listed?: VariableValues;
  callers: string[];
}

export function kindOfFile(file: string): FileKind {
  return file.toLowerCase().endsWith(EXTENSIONS.job) ? 'job' : 'transformation';
}

/**
 * Reads a file, and every file that it calls whose path is known beforehand, and lists what is
 * wrong. It connects to nothing, changes nothing and does not throw.
 */
export async function preflight(
  file: string,
  parameters: VariableValues,
  host: PreflightHost,
): Promise<PreflightReport> {
  const walk = new Walk(host);
  const variables = host.environment;
  await walk.visit({ kind: kindOfFile(file), file, variables, parameters, callers: [] });
  await walk.checkOverrides(file);
  walk.checkGuards(file);
  return walk.report;
}

/** Throws what forbids the run, and gives the model of the first file. */
export function acceptPreflight({
  refusal,
  models,
}: PreflightReport): JobModel | TransformationModel {
  if (refusal) throw fromFailure(refusal);
  return [...models.values()][0];
}

/** Kettle drops them in silence, so a misspelt name runs with the default. */
export function warnOfUndeclaredParameters(
  { file, parameters }: JobModel | TransformationModel,
  given: VariableValues,
  log: Logger,
): void {
  const declared = parameters.map(({ name }) => name);
  for (const name of Object.keys(given).filter((one) => !declared.includes(one))) {
    const known = declared.join(', ') || 'none';
    log.warn(`the parameter ${name} has no effect: ${file} declares ${known}`);
  }
}

class Walk {
  readonly report: PreflightReport = { models: new Map(), calls: [], problems: [] };
  readonly #host: PreflightHost;
  readonly #seen = new Set<string>();
  /** The names of the database connections that the files use or define. */
  readonly #connections = new Set<string>();

  constructor(host: PreflightHost) {
    this.#host = host;
  }

  async visit(visit: Visit): Promise<void> {
    const { kind, file, callers } = visit;
    if (callers.includes(file)) return;
    if (callers.length > LIMITS.nesting) {
      const cause = `jobs and transformations nest past the limit of ${LIMITS.nesting} levels`;
      return this.#note({ code: 'CannotLoad', file, cause }, true);
    }
    await this.#attempt(visit, async () => {
      const model =
        this.report.models.get(file) ??
        this.#host.loaded?.get(file) ??
        (await (kind === 'job' ? loadJob(file) : loadTransformation(file)));
      this.report.models.set(file, model);
      const clock = this.#host.options.strictClock && findDatabaseClock(model);
      if (clock) this.#note(clock, true);
      this.#noteConnections(model.element.all('connection').map((one) => one.text('name')));
      const values = activateParameters(model.parameters, visit.parameters ?? {});
      if (!this.#isNew([file, visit.isTemplate, values, visit.listed])) return;
      await ('copies' in model ? this.#visitJob(model, visit) : this.#visitSteps(model, visit));
    });
  }

  /** A misspelt override would leave the file's own address in use. */
  async checkOverrides(file: string): Promise<void> {
    const { options } = this.#host;
    if (Object.keys(options.connections ?? {}).length === 0 || this.report.refusal) return;
    const { unmatchedOverrides } = await import('../databases/target.js');
    const known = [...this.#connections].filter(Boolean);
    for (const name of unmatchedOverrides(options, known)) {
      const cause = `the override "${name}" matches no connection; there are: ${known.join(', ') || 'none'}`;
      this.#note({ code: 'Usage', file, cause }, true);
    }
  }

  /** A misspelt guard would guard nothing. */
  checkGuards(file: string): void {
    const { guards = [] } = this.#host.options;
    if (guards.length === 0 || this.report.refusal) return;
    const models = [...this.report.models.values()];
    const steps = models.flatMap((model) => ('copies' in model ? [] : runningSteps(model)));
    for (const { step } of guards) {
      if (steps.some(({ name }) => sameName(name, step))) continue;
      const cause = `the guard on "${step}" matches no step of the files that are known before the run`;
      this.#note({ code: 'Usage', file, cause }, true);
    }
  }

  async #checkLogTables({ element: root }: JobModel | TransformationModel, variables: Variables) {
    const { options } = this.#host;
    for (const { connection } of Object.values(readLogTables(root, variables, options) ?? {})) {
      this.#connections.add(connection);
      const { validateConnection } = await import('../databases/target.js');
      validateConnection(connection, { root, variables, options });
    }
  }

  #noteConnections(names: readonly string[] = []): void {
    for (const name of names) this.#connections.add(name);
  }

  async #visitJob(job: JobModel, visit: Visit): Promise<void> {
    const { options } = this.#host;
    const own = ownVariables(job, visit.parameters ?? {});
    const variables = new Variables({ ...visit.variables, ...own });
    await this.#attempt(visit, () => this.#checkLogTables(job, variables));
    for (const entry of runningEntries(job)) {
      await this.#attempt(visit, async () => {
        const { declaration, settings } = await prepareEntry(entry, job, variables, this.#host);
        const context = { settings, name: entry.name, job, variables, options };
        const site = { file: job.file, line: entry.element.line, entry: entry.name };
        this.#noteConnections(declaration.connections?.(settings));
        await this.#follow(declaration.calls?.(context), job, site, variables, visit);
        for (const [name, value] of declaration.sets?.(context) ?? []) variables.set(name, value);
      });
    }
  }

  async #visitSteps(transformation: TransformationModel, visit: Visit): Promise<void> {
    const { options, findStep } = this.#host;
    await this.#attempt(visit, () => refuseUnbuiltTransformationFeatures(transformation));
    const variables = transformationVariables(transformation, { parameters: {}, ...visit });
    await this.#attempt(visit, () => this.#checkLogTables(transformation, variables));
    for (const step of runningSteps(transformation)) {
      await this.#attempt(visit, async () => {
        const site = { file: transformation.file, line: step.element.line, step: step.name };
        // What is still to be injected may mend any setting, so only the type counts.
        if (visit.isTemplate && (await findStep(step.type))) return;
        const { declaration, settings } = await prepareStep(
          step,
          transformation,
          variables,
          options,
          findStep,
        );
        const context = { settings, name: step.name, transformation, variables, options };
        this.#noteConnections(declaration.connections?.(settings));
        await this.#follow(declaration.calls?.(context), transformation, site, variables, visit);
      });
    }
  }

  async #follow(
    calls: readonly Call[] = [],
    caller: Caller,
    place: Place,
    variables: Variables,
    { callers }: Visit,
  ): Promise<void> {
    for (const { reference, ...call } of calls) {
      const site: CallSite = { ...place };
      try {
        site.target = await resolveReference(reference, caller, this.#host.options);
      } catch (error) {
        site.problem = toFailure(error, place);
        if (site.problem.code === 'Unsupported') this.#note(site.problem, true);
      }
      if (this.#isNew(site)) this.report.calls.push(site);
      if (site.target === undefined) continue;
      await this.visit({
        ...call,
        listed: call.variables,
        kind: reference.kind,
        file: site.target,
        variables: { ...variables.toRecord(), ...call.variables },
        callers: [...callers, caller.file],
      });
    }
  }

  async #attempt({ file, callers }: Visit, work: () => void | Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      const failure = toFailure(error, { file });
      this.#note(failure, failure.code === 'Unsupported' || callers.length === 0);
    }
  }

  #note(failure: Failure, forbidsRun: boolean): void {
    if (this.#isNew(failure)) this.report.problems.push(failure);
    if (forbidsRun) this.report.refusal ??= failure;
  }

  #isNew(value: unknown): boolean {
    const key = JSON.stringify(value);
    return !this.#seen.has(key) && Boolean(this.#seen.add(key));
  }
}
