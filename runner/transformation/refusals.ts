import { locate, unsupported } from '../errors.js';
import { group, refused } from '../kettle/settings.js';
import type { StepModel, TransformationModel } from '../kettle/transformation.js';
import { Variables } from '../kettle/variables.js';

const UNBUILT_IN_TRANSFORMATIONS = group({
  dateRange: refused('info/maxdate/table'),
  dependencies: refused('info/dependencies/dependency/table'),
});

const UNBUILT_IN_STEPS = group({
  distribution: refused('custom_distribution'),
  remoteSteps: refused('remotesteps'),
});

const PARTITIONING_METHODS = ['ModPartitioner', 'Mod', 'Mirror'];

export function refuseUnbuiltTransformationFeatures({ element, file }: TransformationModel): void {
  try {
    UNBUILT_IN_TRANSFORMATIONS.read(element, new Variables());
  } catch (error) {
    throw locate(error, { file });
  }
}

export function refuseUnbuiltStepFeatures({ element, partitioning }: StepModel): void {
  UNBUILT_IN_STEPS.read(element, new Variables());
  if (partitioning && !PARTITIONING_METHODS.includes(partitioning.method)) {
    throw unsupported(`the partitioning method ${partitioning.method} is not supported`);
  }
}
