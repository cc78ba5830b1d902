import type { StepRegistry } from '../../transformation/declaration.js';

export const jobsSteps: StepRegistry = {};
