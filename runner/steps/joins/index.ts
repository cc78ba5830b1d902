import type { StepRegistry } from '../../transformation/declaration.js';

export const joinsSteps: StepRegistry = {
  Append: () => import('./append.js'),
  FuzzyMatch: () => import('./fuzzy-match.js'),
  JoinRows: () => import('./join-rows.js'),
  MergeJoin: () => import('./merge-join.js'),
  MergeRows: () => import('./merge-rows.js'),
  MultiwayMergeJoin: () => import('./multiway-merge-join.js'),
  PrioritizeStreams: () => import('./prioritize-streams.js'),
  SortedMerge: () => import('./sorted-merge.js'),
  StreamLookup: () => import('./stream-lookup.js'),
};
