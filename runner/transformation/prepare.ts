import { cannotLoad, locate, unsupported } from '../errors.js';
import { fileVariables } from '../kettle/file-variables.js';
import { activateParameters } from '../kettle/parameters.js';
import { group, unknownTags } from '../kettle/settings.js';
import {
  COMMON_STEP_TAGS,
  loadTransformation,
  runningSteps,
  type StepModel,
  type TransformationModel,
} from '../kettle/transformation.js';
import { Variables, type VariableValues } from '../kettle/variables.js';
import { LIMITS } from '../limits.js';
import type { RunOptions } from '../options.js';
import type { StepDeclaration } from './declaration.js';
import { greatestDeleteShare } from './guards.js';
import type { TransformationRequest } from './outcome.js';
import { refuseUnbuiltStepFeatures, refuseUnbuiltTransformationFeatures } from './refusals.js';

export type FindStep = (id: string) => Promise<StepDeclaration | undefined>;

export interface PreparedStep {
  model: StepModel;
  declaration: StepDeclaration;
  settings: unknown;
  /** Tags that are set and that the declaration does not know, with their lines. */
  unknownTags: Map<string, number>;
}

/** A transformation that is known to be supported. */
export interface PreparedTransformation {
  request: TransformationRequest;
  model: TransformationModel;
  variables: Variables;
  /** Only those that run. */
  steps: PreparedStep[];
}

const WITHOUT_PARENT_JOB: VariableValues = {
  'Internal.Job.Name': 'Parent Job Name',
  'Internal.Job.Filename.Name': 'Parent Job Filename',
  'Internal.Job.Filename.Directory': 'Parent Job File Directory',
  'Internal.Job.Repository.Directory': 'Parent Job Repository Directory',
};

/** Loads the file and refuses what cannot run. It connects to nothing and changes nothing. */
export async function prepareTransformation(
  request: TransformationRequest,
  findStep: FindStep,
  given?: TransformationModel,
): Promise<PreparedTransformation> {
  if ((request.depth ?? 0) > LIMITS.nesting) {
    const cause = `jobs and transformations nest past the limit of ${LIMITS.nesting} levels`;
    throw cannotLoad(cause, { file: request.file });
  }
  const model = given ?? (await loadTransformation(request.file));
  refuseUnbuiltTransformationFeatures(model);
  const variables = transformationVariables(model, request);
  const steps = [];
  for (const step of runningSteps(model)) {
    steps.push(await prepareStep(step, model, variables, request.options, findStep));
  }
  return { request, model, variables, steps };
}

export function transformationVariables(
  model: TransformationModel,
  { variables, parameters }: Pick<TransformationRequest, 'variables' | 'parameters'>,
): Variables {
  return new Variables({
    ...WITHOUT_PARENT_JOB,
    ...variables,
    ...fileVariables('Transformation', model),
    ...activateParameters(model.parameters, parameters),
  });
}

export async function prepareStep(
  model: StepModel,
  transformation: TransformationModel,
  variables: Variables,
  options: RunOptions,
  findStep: FindStep,
): Promise<PreparedStep> {
  const { name, type, element } = model;
  try {
    const declaration = await findStep(type);
    if (!declaration) throw unsupported(`the step type ${type} is not supported`);
    refuseUnbuiltStepFeatures(model);
    if (greatestDeleteShare(options, name) !== undefined && !declaration.deletesRows) {
      throw unsupported(`a guard on deletes does not apply to a step of the type ${type}`);
    }
    const shape = group(declaration.settings);
    const settings = shape.read(element, variables);
    await declaration.validate?.({ settings, name, transformation, variables, options });
    const known = [...COMMON_STEP_TAGS, ...shape.tags.map((note) => note.path)];
    return { model, declaration, settings, unknownTags: unknownTags(element, known) };
  } catch (error) {
    throw locate(error, { file: transformation.file, line: element.line, step: name });
  }
}
