import type { StepRegistry } from '../../transformation/declaration.js';

export const fieldsSteps: StepRegistry = {};
