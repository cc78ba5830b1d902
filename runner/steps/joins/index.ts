import type { StepRegistry } from '../../transformation/declaration.js';

export const joinsSteps: StepRegistry = {
  MergeJoin: () => import('./merge-join.js'),
  StreamLookup: () => import('./stream-lookup.js'),
};
