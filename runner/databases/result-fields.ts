// The Kettle fields that JDBC's column types become.
import { failed } from '../errors.js';
import { parseBigNumber } from '../values/big-number.js';
import { defaultFormats } from '../values/defaults.js';
import { parseInteger } from '../values/integer.js';
import { createField, type Field, type Value, type ValueType } from '../values/types.js';
import type { Traits } from './target.js';

const INTEGER_LENGTHS = { tiny: 2, small: 4, regular: 9, big: 15 };

export function resultField(name: string, type: ValueType, length = -1, precision = -1): Field {
  return createField(name, type, { ...defaultFormats(type), length, precision });
}

export function integerField(name: string, size: keyof typeof INTEGER_LENGTHS): Field {
  return resultField(name, 'Integer', INTEGER_LENGTHS[size], 0);
}

export function decimalField(name: string, digits: number, scale: number): Field {
  if (digits <= 0) return resultField(name, 'BigNumber');
  const length = digits >= 126 ? -1 : digits;
  if (scale === 0) return resultField(name, digits <= 18 ? 'Integer' : 'BigNumber', length, 0);
  return resultField(name, digits > 15 || scale > 15 ? 'BigNumber' : 'Number', length, scale);
}

export function timestampField(name: string, scale: number, traits: Traits): Field {
  return resultField(name, traits.hasTimestamps ? 'Timestamp' : 'Date', scale);
}

/** Reads a number that a driver gives as text, or has already read. */
export function compileNumberReader({ type }: Field): (cell: string | number) => Value {
  if (type === 'Number') return Number;
  const parse = type === 'Integer' ? parseInteger : parseBigNumber;
  return (cell) => {
    if (typeof cell === 'number' && type === 'Integer') return cell;
    const value = parse(String(cell));
    if (value === undefined) throw failed(`${cell} cannot be read as ${type}`);
    return value;
  };
}

export function asGiven(cell: Value): Value {
  return cell;
}
