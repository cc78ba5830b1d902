import type { StepRegistry } from '../../transformation/declaration.js';

export const scriptsSteps: StepRegistry = {
  ScriptValueMod: () => import('./script-value.js'),
};
