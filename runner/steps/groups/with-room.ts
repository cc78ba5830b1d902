/** The greatest offset that an Int32Array can hold. */
export const LONGEST_ARRAY = 2 ** 31 - 1;

/** The array or a longer copy. It grows fourfold, as pages that are never written take no memory. */
export function withRoom<T extends Float64Array | Int32Array | Uint8Array>(
  array: T,
  size: number,
): T {
  if (size <= array.length) return array;
  const Kind = array.constructor as new (length: number) => T;
  const grown = new Kind(Math.max(size, Math.min(array.length * 4, LONGEST_ARRAY)));
  grown.set(array);
  return grown;
}
