import { compileValueKey, type Key } from '../../../values/keys.js';
import type { Field, Value } from '../../../values/types.js';

/** A value as a Map key, with text just as it is: untrimmed, and not null when it is empty. */
export function compileExactKey(field: Field): (value: Value) => Key {
  return field.type === 'String' ? (value) => value as Key : compileValueKey(field);
}
