import type { StepRegistry } from '../../transformation/declaration.js';

export const scriptsSteps: StepRegistry = {};
