import { failed } from '../../errors.js';
import type { Layout } from '../../rows/layout.js';
import { normaliseInteger } from '../../values/integer.js';
import { quote } from '../../values/text.js';
import type { Field, Value, ValueType } from '../../values/types.js';
import { BigDecimal } from './big-decimal.js';
import { JavaDate, Timestamp } from './dates.js';
import {
  isNumber,
  JavaDouble,
  longOf,
  numberOf,
  signedBytes,
  textOf,
  unsignedBytes,
} from './values.js';

/** A Java row: the objects in which Kettle holds its values. */
export type JavaRow = unknown[];

export function toJava(value: Value, type: ValueType): unknown {
  if (value === null) return null;
  if (type === 'Integer') return BigInt(value as number);
  if (type === 'Number') return new JavaDouble(value as number);
  if (type === 'Date') return new JavaDate(value);
  if (type === 'Timestamp') return Timestamp.ofNanos(value as bigint);
  if (type === 'BigNumber') return new BigDecimal(value as BigDecimal['value']);
  return type === 'Binary' ? signedBytes(Buffer.from(value as Uint8Array)) : value;
}

export function toJavaRow(values: readonly Value[], { fields }: Layout): JavaRow {
  return fields.map(({ type }, index) => toJava(values[index], type));
}

/** Each gives undefined for an object that the type cannot hold. */
const FROM_JAVA: Record<ValueType, (value: unknown) => Value | undefined> = {
  None: () => undefined,
  String: textOf,
  Integer: (value) => (isNumber(value) ? normaliseInteger(longOf(value)) : undefined),
  Number: (value) => (isNumber(value) ? numberOf(value) : undefined),
  BigNumber: (value) => (value instanceof BigDecimal ? value.value : undefined),
  Date: (value) => (value instanceof JavaDate ? value.millis : undefined),
  Timestamp: (value) => (value instanceof JavaDate ? Timestamp.nanosOf(value) : undefined),
  Boolean: (value) => (typeof value === 'boolean' ? value : undefined),
  Binary: (value) => (value instanceof Int8Array ? Buffer.from(unsignedBytes(value)) : undefined),
};

export function fromJava(value: unknown, { name, type }: Field): Value {
  if (value === null || value === undefined) return null;
  const held = FROM_JAVA[type](value);
  if (held !== undefined) return held;
  throw failed(`the value ${quote(textOf(value))} is not of the type ${type}`, { field: name });
}

/** The Kettle type whose values are objects of this one's class. */
export function typeOfJava(value: unknown): ValueType {
  if (value instanceof JavaDouble) return 'Number';
  if (value instanceof Timestamp) return 'Timestamp';
  const types = ['Integer', 'BigNumber', 'Date', 'Boolean', 'Binary'] as const;
  return types.find((type) => FROM_JAVA[type](value) !== undefined) ?? 'String';
}
