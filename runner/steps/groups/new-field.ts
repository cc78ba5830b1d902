import { defaultFormats } from '../../values/defaults.js';
import { createField, type Field, type ValueType } from '../../values/types.js';

/** A field with the formats that Kettle gives a fresh one of its type. */
export function newField(name: string, type: ValueType, formats: Partial<Field>): Field {
  return createField(name, type, { ...defaultFormats(type), ...formats });
}

/** The Integer field that Kettle makes for counts and line numbers. */
export function counterField(name: string, origin: string): Field {
  return newField(name, 'Integer', { length: 10, precision: 0, origin });
}
