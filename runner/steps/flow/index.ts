import type { StepRegistry } from '../../transformation/declaration.js';

export const flowSteps: StepRegistry = {
  BlockUntilStepsFinish: () => import('./block-until-steps-finish.js'),
  DataGrid: () => import('./data-grid.js'),
  Dummy: () => import('./dummy.js'),
};
