import type { StepRegistry } from '../../transformation/declaration.js';

export const groupsSteps: StepRegistry = {
  AnalyticQuery: () => import('./analytic-query.js'),
  BlockingStep: () => import('./blocking-step.js'),
  ClosureGenerator: () => import('./closure-generator.js'),
  Denormaliser: () => import('./denormaliser.js'),
  DetectEmptyStream: () => import('./detect-empty-stream.js'),
  DetectLastRow: () => import('./detect-last-row.js'),
  FieldsChangeSequence: () => import('./fields-change-sequence.js'),
  Flattener: () => import('./flattener.js'),
  Flatterner: () => import('./flattener.js'),
  GroupBy: () => import('./group-by.js'),
  MemoryGroupBy: () => import('./memory-group-by.js'),
  Normaliser: () => import('./normaliser.js'),
  ReservoirSampling: () => import('./reservoir-sampling.js'),
  SampleRows: () => import('./sample-rows.js'),
  SortRows: () => import('./sort-rows.js'),
  StepsMetrics: () => import('./steps-metrics.js'),
  Unique: () => import('./unique.js'),
  UniqueRowsByHashSet: () => import('./unique-rows-by-hash-set.js'),
  UnivariateStats: () => import('./univariate-stats.js'),
};
