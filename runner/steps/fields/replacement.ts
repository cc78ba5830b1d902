import { failed } from '../../errors.js';
import { sameName } from '../../kettle/transformation.js';
import { rememberLast } from '../../values/remember.js';
import { compileTextConversion } from '../../values/text-conversion.js';
import type { Field, Value } from '../../values/types.js';

/** A text that is to become a field's value. */
export interface Replacement {
  text: string | null;
  mask: string;
  isEmptyString: boolean;
}

/** The text is converted when it is first needed, so a bad one fails only the rows that need it. */
export function compileReplacement(field: Field, replacement: Replacement): () => Value {
  const { text, mask, isEmptyString } = replacement;
  const convert = rememberLast(compileTextConversion({ ...field, mask: mask || field.mask }));
  if (isEmptyString) return () => (field.type === 'String' ? '' : null);
  return () => convert(text);
}

export function requireListedOnce(names: readonly string[]): void {
  const repeated = names.find((name, at) => names.slice(0, at).some((one) => sameName(one, name)));
  if (repeated !== undefined) throw failed('it is listed more than once', { field: repeated });
}
