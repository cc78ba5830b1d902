import { sameName } from '../../kettle/transformation.js';
import type { Step } from '../../transformation/step.js';

/** The hops that lead to the step, in the order of the file. */
export function hopsTo({ run, name }: Step) {
  return run.transformation.hops.filter((hop) => sameName(hop.to, name));
}
