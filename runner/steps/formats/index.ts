import type { StepRegistry } from '../../transformation/declaration.js';

export const formatsSteps: StepRegistry = {
  ExcelInput: () => import('./excel-input.js'),
};
