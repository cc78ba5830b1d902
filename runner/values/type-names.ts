import type { ValueType } from './types.js';

const TYPE_CODES: Readonly<Record<ValueType, number>> = {
  None: 0,
  Number: 1,
  String: 2,
  Date: 3,
  Boolean: 4,
  Integer: 5,
  BigNumber: 6,
  Binary: 8,
  Timestamp: 9,
};
const TYPES = Object.keys(TYPE_CODES) as ValueType[];

/** Reads a type's name in any letter case, or its number. Anything else is None, as in Kettle. */
export function parseValueType(text: string | null | undefined): ValueType {
  const wanted = text?.trim().toLowerCase();
  const matches = (type: ValueType) =>
    type.toLowerCase() === wanted || String(TYPE_CODES[type]) === wanted;
  return TYPES.find(matches) ?? 'None';
}

export function typeCode(type: ValueType): number {
  return TYPE_CODES[type];
}

export function isNumeric(type: ValueType): type is 'Integer' | 'Number' | 'BigNumber' {
  return type === 'Integer' || type === 'Number' || type === 'BigNumber';
}
