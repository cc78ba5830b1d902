import type { BigNumber } from './big-number.js';
import { millisOfTimestamp } from './calendar.js';
import { asBuffer } from './charsets.js';
import { compileFormatter, compileNullTest } from './conversion.js';
import type { Field, Value, ValueByType, ValueType } from './types.js';

export type Key = string | number | bigint | boolean | null;

/**
 * One value as a Map key, equal where Kettle's hash tables find values equal: an empty String is
 * null and trimming counts, but letter case and a BigNumber's scale tell values apart.
 */
export function compileValueKey(field: Field): (value: Value) => Key {
  switch (field.type) {
    case 'String': {
      const isNull = compileNullTest(field);
      const shown = compileFormatter(field);
      return (value) => (isNull(value) ? null : shown(value));
    }
    case 'Number':
      return (value) => (Object.is(value, -0) ? '-0' : (value as number | null));
    case 'BigNumber':
      return (value) => (value as BigNumber | null)?.toString() ?? null;
    case 'Binary':
      return (value) => (value === null ? null : asBuffer(value as Uint8Array).toString('latin1'));
    default:
      return (value) => value as Key;
  }
}

/** The same for several values, given in the order of `fields`. */
export function compileKey(fields: readonly Field[]): (values: readonly Value[]) => Key {
  const parts = fields.map(compileValueKey);
  const [first] = parts;
  if (parts.length === 1) return (values) => first(values[0]);
  return (values) => {
    let key = '';
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index](values[index]);
      key += typeof part === 'string' ? `"${part.length}:${part}` : `${part};`;
    }
    return key;
  };
}

function hashLong(value: number | bigint): number {
  const bits = BigInt.asUintN(64, BigInt(value));
  return Number(BigInt.asIntN(32, bits ^ (bits >> 32n)));
}

const doubleBits = new DataView(new ArrayBuffer(8));

function hashDouble(value: number): number {
  if (Number.isNaN(value)) return 0x7ff80000;
  doubleBits.setFloat64(0, value);
  return doubleBits.getInt32(0) ^ doubleBits.getInt32(4);
}

const mix = (hash: number, next: number) => (Math.imul(hash, 31) + next) | 0;

/** Java's `String.hashCode`. */
export function hashText(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return hash;
}

function hashBigNumber(value: BigNumber): number {
  const words: number[] = [];
  const magnitude = value.abs().unscaledValue();
  for (let rest = magnitude; rest > 0n; rest >>= 32n) words.unshift(Number(rest & 0xffffffffn));
  return mix(words.reduce(mix, 0) * value.signum(), value.scale());
}

type Hashes = { [Type in ValueType]: [ofNull: number, (value: ValueByType[Type]) => number] };

const HASHES: Hashes = {
  None: [0, () => 0],
  Boolean: [1, (value) => (value ? 1231 : 1237)],
  Date: [2, hashLong],
  Number: [4, hashDouble],
  String: [8, hashText],
  Integer: [16, hashLong],
  BigNumber: [32, hashBigNumber],
  Binary: [64, (bytes) => bytes.reduce((hash, byte) => mix(hash, (byte << 24) >> 24), 1)],
  Timestamp: [128, (value) => hashLong(millisOfTimestamp(value))],
};

/** Kettle's `hashCode` of a value. Its partitioner uses it for all but an Integer that is set. */
export function compileHashCode(field: Field): (value: Value) => number {
  const [ofNull, hash] = HASHES[field.type] as [number, (value: Value) => number];
  const isNull = compileNullTest(field);
  const shown = field.type === 'String' ? compileFormatter(field) : (value: Value) => value;
  return (value) => (isNull(value) ? ofNull : hash(shown(value)));
}
