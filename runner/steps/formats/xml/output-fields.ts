import { locate } from '../../../errors.js';
import { fieldSetting } from '../../../kettle/field-setting.js';
import { text } from '../../../kettle/settings.js';
import type { Value } from '../../../values/types.js';

export const OUTPUT_FIELD_SHAPE = { field: fieldSetting({ trim: [] }), element: text('element') };

/** Formats and escapes a value, and names the field if that fails. */
export function escapedValue(
  field: string,
  format: (value: Value) => string | null,
  escape: (text: string) => string,
): (value: Value) => string | null {
  return (value) => {
    try {
      const formatted = format(value);
      return formatted === null ? null : escape(formatted);
    } catch (error) {
      throw locate(error, { field });
    }
  };
}
