import { SamovarError } from '../errors.js';

/** Lets only refusals through. As in Kettle, a mistake in the code fails the run that reaches it. */
export function refuseUnsupported(compile: () => unknown): void {
  try {
    compile();
  } catch (error) {
    if (!(error instanceof SamovarError) || error.code !== 'Failed') throw error;
  }
}
