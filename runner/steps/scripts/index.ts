import type { StepRegistry } from '../../transformation/declaration.js';

export const scriptsSteps: StepRegistry = {
  Formula: () => import('./formula.js'),
  Janino: () => import('./janino.js'),
  JavaFilter: () => import('./java-filter.js'),
  ScriptValueMod: () => import('./script-value.js'),
  UserDefinedJavaClass: () => import('./user-defined-java-class.js'),
};
