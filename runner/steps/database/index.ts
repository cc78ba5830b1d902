import type { StepRegistry } from '../../transformation/declaration.js';

export const databaseSteps: StepRegistry = {
  TableInput: () => import('./table-input.js'),
  TableOutput: () => import('./table-output.js'),
  ExecSQL: () => import('./exec-sql.js'),
};
