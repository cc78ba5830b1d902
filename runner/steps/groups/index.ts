import type { StepRegistry } from '../../transformation/declaration.js';

export const groupsSteps: StepRegistry = {
  GroupBy: () => import('./group-by.js'),
  SortRows: () => import('./sort-rows.js'),
};
