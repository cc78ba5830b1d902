import type { StepRegistry } from '../../transformation/declaration.js';

export const jobsSteps: StepRegistry = {
  FilesFromResult: () => import('./files-from-result.js'),
  FilesToResult: () => import('./files-to-result.js'),
  JobExecutor: () => import('./job-executor.js'),
  Mapping: () => import('./mapping.js'),
  MappingInput: () => import('./mapping-input.js'),
  MappingOutput: () => import('./mapping-output.js'),
  MetaInject: () => import('./meta-inject.js'),
  RecordsFromStream: () => import('./rows-from-result.js'),
  RowsFromResult: () => import('./rows-from-result.js'),
  RowsToResult: () => import('./rows-to-result.js'),
  SetVariable: () => import('./set-variable.js'),
  SimpleMapping: () => import('./simple-mapping.js'),
  TransExecutor: () => import('./trans-executor.js'),
};
