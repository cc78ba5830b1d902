/** Java's `long`: a number while it is a safe integer, and a bigint only beyond. */
export type Integer = number | bigint;

export const MAX_INTEGER = 2n ** 63n - 1n;
export const MIN_INTEGER = -(2n ** 63n);
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);

/** Wraps to 64 bits and gives the value its one proper form. */
export function normaliseInteger(value: bigint): Integer {
  const wrapped = BigInt.asIntN(64, value);
  return wrapped >= -MAX_SAFE && wrapped <= MAX_SAFE ? Number(wrapped) : wrapped;
}

/** Java's cast to `long`: drops the fraction, saturates, and makes NaN zero. */
export function truncateToInteger(value: number): Integer {
  // Adding zero turns -0 into 0, here and below.
  const whole = Math.trunc(value) + 0;
  if (Number.isSafeInteger(whole)) return whole;
  if (Number.isNaN(whole)) return 0;
  if (whole >= 2 ** 63) return MAX_INTEGER;
  return whole <= -(2 ** 63) ? MIN_INTEGER : BigInt(whole);
}

/** Java's `Math.round`: ties go upward. */
export function roundToInteger(value: number): Integer {
  return truncateToInteger(Math.round(value));
}

export function addIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a + b)) return a + b;
  return normaliseInteger(BigInt(a) + BigInt(b));
}

export function subtractIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a - b)) return a - b;
  return normaliseInteger(BigInt(a) - BigInt(b));
}

export function multiplyIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && Number.isSafeInteger(a * b)) {
    return a * b + 0;
  }
  return normaliseInteger(BigInt(a) * BigInt(b));
}

/** Truncates toward zero. A zero divisor throws a RangeError. */
export function divideIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && b !== 0) return (a - (a % b)) / b + 0;
  return normaliseInteger(BigInt(a) / BigInt(b));
}

/** Has the sign of `a`. A zero divisor throws a RangeError. */
export function remainderOfIntegers(a: Integer, b: Integer): Integer {
  if (typeof a === 'number' && typeof b === 'number' && b !== 0) return (a % b) + 0;
  return normaliseInteger(BigInt(a) % BigInt(b));
}

/** Java's `Long.parseLong`; undefined where that throws. */
export function parseInteger(text: string): Integer | undefined {
  if (!/^[+-]?\d+$/.test(text)) return undefined;
  if (text.length < 16) return Number(text) + 0;
  const value = BigInt(text);
  return value < MIN_INTEGER || value > MAX_INTEGER ? undefined : normaliseInteger(value);
}
