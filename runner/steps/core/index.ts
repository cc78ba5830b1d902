import type { StepRegistry } from '../../transformation/declaration.js';

export const coreSteps: StepRegistry = {
  Abort: () => import('./abort.js'),
  Calculator: () => import('./calculator.js'),
  Constant: () => import('./constant.js'),
  FilterRows: () => import('./filter-rows.js'),
  GetVariable: () => import('./get-variable.js'),
  RowGenerator: () => import('./row-generator.js'),
  SelectValues: () => import('./select-values.js'),
  Sequence: () => import('./sequence.js'),
  SwitchCase: () => import('./switch-case.js'),
  WriteToLog: () => import('./write-to-log.js'),
};
