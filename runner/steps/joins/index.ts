import type { StepRegistry } from '../../transformation/declaration.js';

export const joinsSteps: StepRegistry = {};
