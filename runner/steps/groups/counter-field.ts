import { createDefaultField } from '../../values/defaults.js';
import type { Field } from '../../values/types.js';

/** The Integer field that Kettle makes for counts and line numbers. */
export function counterField(name: string, origin: string): Field {
  return createDefaultField(name, 'Integer', { length: 10, precision: 0, origin });
}
