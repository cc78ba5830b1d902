import type { StepRegistry } from '../../transformation/declaration.js';

export const jobsSteps: StepRegistry = {
  FilesFromResult: () => import('./files-from-result.js'),
  FilesToResult: () => import('./files-to-result.js'),
  RowsFromResult: () => import('./rows-from-result.js'),
  RowsToResult: () => import('./rows-to-result.js'),
  SetVariable: () => import('./set-variable.js'),
};
