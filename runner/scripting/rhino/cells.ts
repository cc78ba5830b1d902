import { failed } from '../../errors.js';
import { bigNumberToDouble, parseBigNumber, type BigNumber } from '../../values/big-number.js';
import { timestampOfMillis } from '../../values/calendar.js';
import { parseInteger, truncateToInteger } from '../../values/integer.js';
import { COMPATIBLE_DATE_MASK } from '../../values/java-text.js';
import { quote } from '../../values/text.js';
import type { Field, Value, ValueType } from '../../values/types.js';
import { dateMask } from '../compiled.js';
import { exactBigNumber } from '../java/big-decimal.js';
import { parseDouble } from '../java/boxes.js';
import { fromJava, toJava, typeOfJava } from '../java/cells.js';
import { JavaDate } from '../java/dates.js';
import { textOf } from '../java/values.js';
import { Wrapper, type Bridge } from './bridge.js';
import { text } from './helpers/helper.js';
import { LegacyValue } from './legacy-value.js';

/** A field's value as a script sees it: in Rhino, an object or null, if the script can tell. */
export function compileToScript(
  { type }: Field,
  bridge: Bridge,
  isConverted = false,
): (value: Value) => unknown {
  if (isConverted && ['String', 'Number', 'Integer'].includes(type)) {
    return (value) => (typeof value === 'bigint' ? Number(value) : value);
  }
  const box = bridge.builtins.Object;
  if (type === 'String' || type === 'Boolean')
    return (value) => (value === null ? null : (box(value) as object));
  if (type === 'BigNumber')
    return (value) => value && (box(bigNumberToDouble(value as BigNumber)) as object);
  if (type === 'Integer' || type === 'Number') {
    return (value) => (value === null ? null : (box(Number(value)) as object));
  }
  return (value) => bridge.wrap(toJava(value, type));
}

/** Gives undefined for what the type cannot take. */
type Reader = (value: number | string) => Value | undefined;

function millisOf(value: number | string): number | undefined {
  const millis = Math.round(Number(value));
  if (typeof value === 'number') return Number.isFinite(millis) ? millis : 0;
  return Number.isFinite(millis) && value !== ''
    ? millis
    : dateMask(COMPATIBLE_DATE_MASK).parse(value);
}

const READERS: Partial<Record<ValueType, Reader>> = {
  Number: (value) => (typeof value === 'number' ? value : parseDouble(value)),
  Integer: (value) =>
    typeof value === 'number' ? truncateToInteger(value) : parseInteger(value.trim()),
  BigNumber: (value) => (typeof value === 'number' ? exactBigNumber(value) : parseBigNumber(value)),
  Date: millisOf,
  Timestamp(value) {
    const millis = millisOf(value);
    return millis === undefined ? undefined : timestampOfMillis(millis);
  },
};

/** A script variable as the value of an output field. */
export function compileFromScript(field: Field, bridge: Bridge): (value: unknown) => Value {
  const { type } = field;
  if (type === 'String') return (value) => (value === null ? null : text(value));
  const read = READERS[type];
  return (given) => {
    const primitive = bridge.primitiveOf(given);
    if (primitive === null || primitive === undefined) return null;
    if (typeof primitive === 'boolean' && type === 'Boolean') return primitive;
    const target = Wrapper.targetOf(primitive);
    if (target instanceof LegacyValue) return target.cellOf(type);
    const isSameType = target !== undefined && typeOfJava(target) === type;
    if (isSameType || target instanceof JavaDate || given instanceof Int8Array)
      return fromJava(target ?? given, field);
    const isNumeric = typeof primitive === 'number' || primitive instanceof bridge.builtins.Date;
    const plain = isNumeric ? Number(primitive) : textOf(primitive);
    const value = read?.(plain);
    if (value !== undefined) return value;
    throw failed(`the script's value ${quote(String(plain))} is not of the type ${type}`);
  };
}
