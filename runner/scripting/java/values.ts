import { compareDoubles } from '../../values/comparison.js';
import { doubleToString } from '../../values/digits.js';
import { truncateToInteger } from '../../values/integer.js';
import { hashText } from '../../values/keys.js';
import { JavaException } from './exceptions.js';

// A Java value carries its own type, so one library serves JavaScript and compiled Java alike.
// An int, short or byte is a number, a long is a bigint, a String is a string, a byte[] is an
// Int8Array and any other array is an Array. Boxes are the same values as their primitives.

export class JavaDouble {
  readonly value: number;

  constructor(value: number) {
    this.value = value;
  }

  valueOf(): number {
    return this.value;
  }

  toString(): string {
    return doubleToString(this.value);
  }
}

export class JavaFloat extends JavaDouble {
  constructor(value: number) {
    super(Math.fround(value));
  }

  override toString(): string {
    for (let digits = 1; ; digits++) {
      const shortest = Number(this.value.toPrecision(digits));
      if (Object.is(Math.fround(shortest), this.value) || digits > 8) {
        return doubleToString(shortest);
      }
    }
  }
}

/** A number from JavaScript: a Double, unless the method that gets it wants something else. */
export class ScriptNumber extends JavaDouble {}

export class JavaChar {
  readonly code: number;

  constructor(code: number) {
    this.code = code & 0xffff;
  }

  valueOf(): number {
    return this.code;
  }

  toString(): string {
    return String.fromCharCode(this.code);
  }
}

/** The methods that a class may have in place of Object's. */
interface JavaObject {
  equals?(other: unknown): boolean;
  hashCode?(): number;
  compareTo?(other: unknown): number;
  toString(): string;
}

export function present<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new JavaException('NullPointerException');
  return value;
}

/** Any numeric value as a JavaScript number. */
export function numberOf(value: unknown): number {
  return typeof value === 'number' ? value : Number(present(value));
}

/** Java's cast to int. */
export function intOf(value: unknown): number {
  if (typeof value === 'number') return value | 0;
  if (typeof value === 'bigint') return Number(BigInt.asIntN(32, value));
  return Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, numberOf(value))) | 0;
}

export function longOf(value: unknown): bigint {
  return typeof value === 'bigint' ? value : BigInt(truncateToInteger(numberOf(value)));
}

export function doubleOf(value: unknown): JavaDouble {
  return new JavaDouble(numberOf(value));
}

/** `String.valueOf`. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : ((value as JavaObject | null)?.toString() ?? 'null');
}

/** An argument for a String parameter, which JavaScript may give as anything. */
export function stringOf(value: unknown): string {
  return value instanceof ScriptNumber ? String(value.value) : textOf(present(value));
}

export function optionalString(value: unknown): string | null {
  return value === null || value === undefined ? null : stringOf(value);
}

export function isNumber(value: unknown): boolean {
  return typeof value === 'number' || typeof value === 'bigint' || value instanceof JavaDouble;
}

export function areEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || a === null) return false;
  if (a instanceof JavaDouble) return b instanceof JavaDouble && Object.is(a.value, b.value);
  if (a instanceof JavaChar) return b instanceof JavaChar && a.code === b.code;
  return (a as JavaObject).equals?.(b) ?? false;
}

function compareTexts(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a[i] !== b[i]) return a.charCodeAt(i) - b.charCodeAt(i);
  }
  return a.length - b.length;
}

/** `Comparable.compareTo`. */
export function compareNaturally(a: unknown, b: unknown): number {
  if (typeof a === 'string') return compareTexts(a, stringOf(b));
  if (typeof a === 'bigint') return Math.sign(Number(a - longOf(b)));
  if (a instanceof JavaChar) return a.code - numberOf(b);
  if (isNumber(a) || typeof a === 'boolean') return compareDoubles(numberOf(a), numberOf(b));
  const comparable = present(a) as JavaObject;
  if (!comparable.compareTo) throw new JavaException('ClassCastException', 'not Comparable');
  return comparable.compareTo(b);
}

/** Objects with no `hashCode` of their own all have the same one. */
export function hashOf(value: unknown): number {
  if (typeof value === 'string') return hashText(value);
  if (typeof value === 'boolean') return value ? 1231 : 1237;
  if (typeof value === 'bigint') return intOf(value ^ (BigInt.asUintN(64, value) >> 32n));
  if (typeof value === 'number' || value instanceof JavaChar) return intOf(value);
  if (value instanceof JavaDouble) {
    const [low, high] = new Int32Array(Float64Array.of(value.value).buffer);
    return low ^ high;
  }
  return (value as JavaObject | null)?.hashCode?.() ?? 0;
}

/** Checks a position among `length` of them. */
export function checkedIndex(index: unknown, length: number, kind = ''): number {
  const position = intOf(index);
  if (position >= 0 && position < length) return position;
  throw new JavaException(`${kind}IndexOutOfBoundsException`, `index ${position} is out of range`);
}

export function signedBytes({ buffer, byteOffset, length }: Uint8Array): Int8Array {
  return new Int8Array(buffer, byteOffset, length);
}

export function unsignedBytes({ buffer, byteOffset, length }: Int8Array): Buffer {
  return Buffer.from(buffer, byteOffset, length);
}

/** The arguments of a method that takes either several, or one array of them. */
export function spread(args: unknown[]): unknown[] {
  return args.length === 1 && Array.isArray(args[0]) ? (args[0] as unknown[]) : args;
}

export function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === 'object' && value !== null && Symbol.iterator in value;
}

export function existing<T>(element: T | undefined): T {
  if (element === undefined) throw new JavaException('NoSuchElementException');
  return element;
}
