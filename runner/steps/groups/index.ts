import type { StepRegistry } from '../../transformation/declaration.js';

export const groupsSteps: StepRegistry = {};
