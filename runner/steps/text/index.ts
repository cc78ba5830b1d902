import type { StepRegistry } from '../../transformation/declaration.js';

export const textSteps: StepRegistry = {
  CsvInput: () => import('./csv-input.js'),
  TextFileOutput: () => import('./text-file-output.js'),
  TextFileOutputLegacy: () => import('./text-file-output.js'),
};
