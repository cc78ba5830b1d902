import { CASTS } from '../java/boxes.js';
import { isInstance } from '../java/class.js';
import { isNumber, JavaChar } from '../java/values.js';
import { isMadeBy, type Fit, type TypeTest } from './runtime.js';
import { boxOf, elementOf, promoted, type JavaType } from './types.js';
import type { Unit } from './unit.js';

/** Undefined for an interface, since objects do not record what they implement. */
function libraryTest(type: JavaType, { library }: Unit): TypeTest | undefined {
  if (type === 'byte[]') return (value) => value instanceof Int8Array;
  if (elementOf(type)) return Array.isArray;
  const known = library.get(boxOf(type));
  return known && (known.is ?? known.type) ? (value) => isInstance(known, value) : undefined;
}

/** JavaScript for a function that tells whether a value is of the type. */
export function typeTest(type: JavaType, unit: Unit): string | undefined {
  const own = unit.userClasses.get(type);
  if (own)
    return own.isInterface ? undefined : `((value) => ${unit.call(isMadeBy, own.holder, 'value')})`;
  const test = libraryTest(type, unit);
  return test && unit.refer(test);
}

export function fitOf(type: JavaType, unit: Unit): Fit {
  const test = libraryTest(type, unit);
  if (type === 'java.lang.Object') return () => 1;
  if (!(type in CASTS)) return (value) => (value === null || !test ? 2 : 8 * Number(test(value)));
  const widens = (value: unknown) =>
    (type === 'double' || type === 'float' ? isNumber(value) : typeof value === 'number') ||
    value instanceof JavaChar;
  const closeness = type === 'double' || type === 'float' ? 3 : 4;
  return (value) =>
    test?.(value) ? 8 : Number(promoted(type) === type && widens(value)) * closeness;
}

/** JavaScript for what a field or an array element of the type starts as. */
export function blankOf(type: JavaType | undefined, unit: Unit): string {
  if (type === 'boolean') return 'false';
  return type !== undefined && type in CASTS ? unit.convert({ code: '0' }, type) : 'null';
}
