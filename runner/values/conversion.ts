import { failed, locate } from '../errors.js';
import { bigNumberOfDouble, bigNumberToDouble, createBigNumber } from './big-number.js';
import { millisOfTimestamp, nanosOfSecond, timestampOfMillis } from './calendar.js';
import { valueDefaults } from './defaults.js';
import { roundToInteger, normaliseInteger, truncateToInteger } from './integer.js';
import { compileFormatter, compileTextConversion } from './text-conversion.js';
import type { Field, Value, ValueByType, ValueType } from './types.js';

export { compileFormatter, compileParser } from './text-conversion.js';

export type Conversion<To extends ValueType = ValueType> = (value: Value) => ValueByType[To] | null;

type Casts = {
  [From in ValueType]?: { [To in ValueType]?: (value: ValueByType[From]) => ValueByType[To] };
};

/** Conversions that need no mask. A number is milliseconds to a Date, nanoseconds to a Timestamp. */
const CASTS: Casts = {
  Number: {
    Integer: roundToInteger,
    BigNumber: bigNumberOfDouble,
    Date: (value) => Number(truncateToInteger(value)),
    Timestamp: (value) => BigInt(truncateToInteger(value)),
    Boolean: (value) => Math.abs(value) >= 1,
  },
  Integer: {
    Number,
    BigNumber: (value) => createBigNumber(value),
    Date: Number,
    Timestamp: BigInt,
    Boolean: (value) => value !== 0,
  },
  BigNumber: {
    Number: bigNumberToDouble,
    Integer: (value) => normaliseInteger(value.toBigInt()),
    Date: (value) => Number(normaliseInteger(value.toBigInt())),
    Timestamp: (value) => BigInt(normaliseInteger(value.toBigInt())),
    Boolean: (value) => value.signum() !== 0,
  },
  Date: {
    Number,
    Integer: truncateToInteger,
    BigNumber: (value) => createBigNumber(value),
    Timestamp: timestampOfMillis,
  },
  Timestamp: {
    Number: millisOfTimestamp,
    Integer: millisOfTimestamp,
    Date: millisOfTimestamp,
    BigNumber: (value) =>
      createBigNumber(BigInt(millisOfTimestamp(value)) * 10n ** 9n + BigInt(nanosOfSecond(value))),
  },
  Boolean: { Number, Integer: Number, BigNumber: (value) => createBigNumber(Number(value)) },
};

function compileCast(from: Field, to: ValueType): Conversion {
  const cast = CASTS[from.type]?.[to] as Conversion | undefined;
  const place = { field: from.name };
  return (value) => {
    if (value === null) return null;
    if (!cast) throw failed(`cannot convert ${from.type} to ${to}`, place);
    try {
      return cast(value);
    } catch (error) {
      throw locate(error, place);
    }
  };
}

function compile(from: Field, to: ValueType): Conversion {
  if (to === 'String' || to === 'None') return compileFormatter(from);
  if (to === from.type) return (value) => value;
  if (from.type === 'String') return compileTextConversion({ ...from, type: to }) as Conversion;
  return compileCast(from, to);
}

/** Kettle's `getInteger`, `getDate` and so on: any mask that is needed is that of `from`. */
export function compileConversion<To extends ValueType>(from: Field, to: To): Conversion<To> {
  return compile(from, to) as Conversion<To>;
}

/** Kettle's `to.convertData(from, value)`. Only a Timestamp reads text with its own mask. */
export function compileFieldConversion(from: Field, to: Field): Conversion {
  if (from.type !== 'String' || to.type !== 'Timestamp') return compile(from, to.type);
  const format = compileFormatter(from);
  const parse = compileTextConversion(to);
  return (value) => parse(format(value));
}

/** An empty String is null too, unless KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL is set. */
export function compileNullTest(field: Field): (value: Value) => boolean {
  if (field.type !== 'String' || valueDefaults().emptyDiffersFromNull) {
    return (value) => value === null;
  }
  return (value) => value === null || value === '';
}
