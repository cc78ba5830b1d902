import { failed } from '../../errors.js';
import { bigNumberOfDouble, createBigNumber, parseBigNumber } from '../../values/big-number.js';
import { valueDefaults } from '../../values/defaults.js';
import { compileNumberMask, type NumberMask } from '../../values/number-mask.js';
import { quote } from '../../values/text.js';
import { compareNaturally, intOf, JavaDouble } from '../java/values.js';
import { compact, compareDecimals, toDouble, type Decimal } from './decimal.js';
import { Moment } from './moment.js';

/** A Boolean field's value, which as text is `true` where a comparison's is `TRUE`. */
export class FieldFlag {
  static readonly TRUE = new FieldFlag();
  static readonly FALSE = new FieldFlag();

  toString(): string {
    return String(this === FieldFlag.TRUE);
  }
}

/** An Integer field is a bigint and a Number field a JavaDouble. An omitted argument is undefined. */
export type Operand =
  string | boolean | FieldFlag | Decimal | bigint | JavaDouble | Moment | Uint8Array | undefined;

/** Null is "not available": what a null field gives, and nearly all that is made from one. */
export type Result = Operand | null;

export const isLogical = (value: Operand): boolean =>
  typeof value === 'boolean' || value instanceof FieldFlag;

export function isNumeric(value: Operand): value is Decimal | bigint | JavaDouble {
  if (typeof value !== 'object') return typeof value === 'number' || typeof value === 'bigint';
  return value instanceof JavaDouble || 'unscaledValue' in value;
}

export function toText(value: Operand): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'boolean') return value ? 'TRUE' : 'FALSE';
  if (value instanceof Uint8Array) return Int8Array.from(value).join(', ');
  return value?.toString() ?? '';
}

const localMasks = new Map<string, NumberMask[]>();

function parseLocalNumber(text: string): Decimal | undefined {
  const { locale: own } = valueDefaults();
  let masks = localMasks.get(own);
  if (!masks) {
    const patterns = ['#0.#', '#,##0.#', '¤#,##0.#', '#,##0%'];
    masks = [own, 'en_US'].flatMap((locale) =>
      patterns.map((mask) => compileNumberMask(mask, { locale })),
    );
    localMasks.set(own, masks);
  }
  return masks.reduce<Decimal | undefined>(
    (found, mask) => found ?? mask.parseBigNumber(text),
    undefined,
  );
}

/** Undefined for what is no number. Text may hold a number or a date. */
export function numberIn(value: Operand): Decimal | undefined {
  if (typeof value === 'number') return value;
  if (typeof value === 'bigint')
    return Number.isSafeInteger(Number(value)) ? Number(value) : createBigNumber(value);
  if (value instanceof JavaDouble) return bigNumberOfDouble(value.value);
  if (value instanceof Moment) return value.serial;
  if (isNumeric(value)) return value as Decimal;
  if (isLogical(value)) return Number(toLogical(value));
  if (typeof value !== 'string' || !/\d/.test(value)) return undefined;
  const plain = parseBigNumber(value);
  return plain ? compact(plain) : (Moment.parse(value)?.serial ?? parseLocalNumber(value));
}

export function toNumber(value: Operand): Decimal {
  const number = numberIn(value);
  if (number === undefined) throw failed(`${quote(toText(value))} is neither a number nor a date`);
  return number;
}

export const toFloat = (value: Operand): number =>
  value instanceof JavaDouble ? value.value : toDouble(toNumber(value));

export const toInt = (value: Operand): number => intOf(new JavaDouble(toFloat(value)));

export function toMoment(value: Operand): Moment {
  return value instanceof Moment ? value : Moment.ofSerial(toNumber(value));
}

/** As in Kettle, only a written or calculated 0 is false: the 0 of an Integer or Number field is true. */
export function toLogical(value: Operand): boolean {
  if (typeof value === 'boolean') return value;
  if (typeof value === 'string') {
    if (!/^(true|false)$/i.test(value)) throw failed(`${quote(value)} is neither true nor false`);
    return value.toLowerCase() === 'true';
  }
  return isNumeric(value)
    ? toText(value) !== '0' || typeof value === 'bigint'
    : value === FieldFlag.TRUE;
}

function prefersNumbers(value: Operand): boolean {
  return value instanceof Moment
    ? value.kind !== 'field'
    : typeof value === 'boolean' || isNumeric(value);
}

/** As numbers if one side is a number and the other can be; otherwise as texts. */
export function compare(a: Operand, b: Operand): number {
  if (a instanceof Moment && b instanceof Moment && a.kind !== 'time' && b.kind !== 'time')
    return a.millis - b.millis;
  if (prefersNumbers(a) || prefersNumbers(b)) {
    const [left, right] = [numberIn(a), numberIn(b)];
    if (left !== undefined && right !== undefined) return compareDecimals(left, right);
  }
  return compareNaturally(toText(a), toText(b));
}
