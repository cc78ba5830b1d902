import { compileFieldConversion, compileFormatter, compileNullTest } from './conversion.js';
import { languageTag } from './locales.js';
import { compareIgnoringCase } from './text.js';
import type { Field, Value, ValueByType, ValueType } from './types.js';

export type Comparison<T = Value> = (a: T, b: T) => number;

function compareNatively<T>(a: T, b: T): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** Java's `Double.compare`: -0 is below 0, and NaN is above all else and equal to itself. */
export function compareDoubles(a: number, b: number): number {
  if (a < b) return -1;
  if (a > b) return 1;
  if (Object.is(a, b)) return 0;
  return Number.isNaN(a) || Object.is(b, -0) ? 1 : -1;
}

/** Shorter first, then by signed byte. */
function compareBinaries(a: Uint8Array, b: Uint8Array): number {
  if (a.length !== b.length) return a.length - b.length;
  const index = a.findIndex((byte, at) => byte !== b[at]);
  return index < 0 ? 0 : (a[index] ^ 0x80) - (b[index] ^ 0x80);
}

/** Java's collators pass over spaces and hyphens until all the letters have proved equal. */
function compileCollator(strength: number, locale: string | undefined): Comparison<string> {
  const collator = (sensitivity: Intl.CollatorOptions['sensitivity']) =>
    new Intl.Collator(languageTag(locale), { sensitivity });
  const letters = collator('base');
  const details = collator(strength === 1 ? 'accent' : 'variant');
  const ignorable = /[\s\-\u00ad\u2010-\u2015\u2212]/g;
  return (a, b) => {
    const [left, right] = [a.replace(ignorable, ''), b.replace(ignorable, '')];
    const primary = letters.compare(left, right);
    if (primary !== 0 || strength === 0) return primary;
    const finer = left.length - right.length === a.length - b.length;
    const order = finer ? details.compare(a, b) : a.length - b.length;
    return order !== 0 || strength < 3 ? order : compareNatively(a, b);
  };
}

function compileTextOrder(field: Field): Comparison<string> {
  const { collatorStrength, collatorLocale, ignoreCase, padded, trim = 'none' } = field;
  const plain = ignoreCase ? compareIgnoringCase : compareNatively;
  const order =
    collatorStrength === undefined ? plain : compileCollator(collatorStrength, collatorLocale);
  if (trim === 'none' && !padded) return order;
  const shown = compileFormatter(field);
  return (a, b) => order(shown(a)!, shown(b)!);
}

const ORDERS: { [Type in ValueType]?: Comparison<ValueByType[Type]> } = {
  Number: compareDoubles,
  BigNumber: (a, b) => a.compareTo(b),
  Binary: compareBinaries,
};

function compileSameType(field: Field): Comparison {
  const typed = field.type === 'String' ? compileTextOrder(field) : ORDERS[field.type];
  const order = (typed ?? compareNatively) as Comparison;
  const isNull = compileNullTest(field);
  const ascending: Comparison = (a, b) => {
    if (isNull(a)) return isNull(b) ? 0 : -1;
    return isNull(b) ? 1 : order(a, b);
  };
  return field.descending ? (a, b) => ascending(b, a) : ascending;
}

/**
 * Kettle's `left.compare(a, right, b)`: null is least, and `left`'s sort flags apply. The right
 * value takes the left's type, except that an Integer meets a Number as a Number.
 */
export function compileComparison(left: Field, right: Field = left): Comparison {
  if (left.type === right.type) return compileSameType(left);
  if (left.type === 'Integer' && right.type === 'Number') {
    const compare = compileSameType(right);
    return (a, b) => compare(a === null ? null : Number(a), b);
  }
  const compare = compileSameType(left);
  const convert = compileFieldConversion(right, left);
  return (a, b) => compare(a, convert(b));
}
