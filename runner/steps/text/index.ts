import type { StepRegistry } from '../../transformation/declaration.js';

export const textSteps: StepRegistry = {};
