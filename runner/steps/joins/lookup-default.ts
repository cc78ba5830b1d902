import { parseBigNumber } from '../../values/big-number.js';
import { compileParser } from '../../values/conversion.js';
import { parseInteger } from '../../values/integer.js';
import { createField, type Value, type ValueType } from '../../values/types.js';

const JAVA_DOUBLE = /^\s*([+-]?(?:NaN|Infinity|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?))[dDfF]?\s*$/;

function parseShortDate(text: string): Value {
  const field = createField('', 'Date', { mask: 'M/d/yy h:mm a', lenientDate: true });
  try {
    return compileParser(field)(text);
  } catch {
    return null;
  }
}

const PARSERS: Partial<Record<ValueType, (text: string) => Value | undefined>> = {
  String: (text) => text,
  Integer: parseInteger,
  BigNumber: parseBigNumber,
  Number: (text) => (JAVA_DOUBLE.test(text) ? Number(text.replace(JAVA_DOUBLE, '$1')) : null),
  Boolean: (text) => /^(true|y)$/i.test(text),
  Date: parseShortDate,
};

/** A StreamLookup's default, read as Java reads it and with no mask. What cannot be read is null. */
export function parseLookupDefault(text: string, declared: ValueType, actual: ValueType): Value {
  if (text === '') return declared === 'Boolean' && actual === 'Boolean' ? false : null;
  return PARSERS[actual]?.(text) ?? null;
}
