import { fromFailure, toFailure } from '../../errors.js';
import { resolveReference } from '../../job/resolve-reference.js';
import { duringRun } from '../../job/run-entry.js';
import { reference, type Reference } from '../../kettle/reference.js';
import { loadTransformation, type TransformationModel } from '../../kettle/transformation.js';
import type { Variables, VariableValues } from '../../kettle/variables.js';
import type { TransformationOutcome } from '../../transformation/outcome.js';
import type { ChildRequest, Step } from '../../transformation/step.js';
import { sharesTransactions } from '../database/common/affinity.js';

export const childReference = reference('transformation', {
  name: 'trans_name',
  directory: 'directory_path',
});

export const CHILD_COMMITS_ALONE =
  'The child has its own database sessions, and commits and names its files when it ends.';

export const CHILD_JOINS_TRANSACTION =
  'The child names its files when it ends. It commits then too, unless the run is atomic.';

export interface ChildValues {
  variables: VariableValues;
  parameters: VariableValues;
}

/** The step's own file has loaded, so a child that does not is a failure of the run. */
export async function loadCalled<T>(
  step: Step<{ reference: Reference }>,
  load: (file: string) => Promise<T>,
): Promise<T> {
  const { transformation, options } = step.run;
  try {
    return await load(
      await resolveReference(step.settings.reference, transformation, options, step.log),
    );
  } catch (error) {
    throw fromFailure(duringRun(toFailure(error)));
  }
}

export function loadChild(step: Step<{ reference: Reference }>): Promise<TransformationModel> {
  return loadCalled(step, loadTransformation);
}

/** A child sees all variables, but they beat the defaults of its parameters only if it inherits. */
export function childValues(
  variables: Variables,
  listed: VariableValues,
  inherits: boolean,
): ChildValues {
  const all = { ...variables.toRecord(), ...listed };
  return { variables: all, parameters: inherits ? all : listed };
}

/** A name that is listed with no value stands for the parent's variable. */
export function listedValues(
  listed: readonly { name: string; value: string }[],
  variables: Variables,
): VariableValues {
  return Object.fromEntries(
    listed
      .filter(({ name }) => name !== '')
      .map(({ name, value }) => [name, value.trim() === '' ? (variables.get(name) ?? '') : value]),
  );
}

/** Runs a child with its parent's arguments, and hands on the variables that it sets. */
export async function runChild(
  step: Step,
  model: TransformationModel,
  request: ChildValues & Partial<ChildRequest>,
  log = step.log,
): Promise<TransformationOutcome> {
  const { run } = step;
  const whole = { file: model.file, model, arguments: run.request.arguments, ...request };
  const outcome = await run.runChild(whole, log).catch((error: unknown) => {
    throw fromFailure(duringRun(toFailure(error)));
  });
  for (const change of outcome.variableChanges) {
    run.setVariable(change);
    step.variables.set(change.name, change.value);
  }
  run.signal.throwIfAborted();
  return outcome;
}

/** Runs a child that is a part of its parent: they fail together, and share transactions. */
export async function runPart(
  step: Step,
  model: TransformationModel,
  request: ChildValues & Partial<ChildRequest>,
): Promise<TransformationOutcome> {
  const transactions = sharesTransactions(step.run)
    ? [(await import('../database/common/transactions.js')).transactionsForChild(step.run)]
    : [];
  const shared = new Map([...(request.shared ?? []), ...transactions]);
  const outcome = await runChild(step, model, { ...request, shared });
  if (outcome.failure) throw fromFailure(outcome.failure);
  // The parent would otherwise commit what the child wrote before it was cut short.
  if (outcome.stop?.kind === 'abort' && step.run.options.atomic) step.run.stop('abort');
  return outcome;
}
