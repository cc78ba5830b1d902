import type { StepRegistry } from '../../transformation/declaration.js';

export const databaseSteps: StepRegistry = {};
