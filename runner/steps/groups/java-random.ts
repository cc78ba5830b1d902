const MULTIPLIER = 0x5deece66dn;

/** Java's `new Random(seed).nextDouble`, as its documentation specifies it. */
export function javaDoubles(seed: number): () => number {
  let state = BigInt.asUintN(48, BigInt(seed) ^ MULTIPLIER);
  const nextBits = (count: number): number => {
    state = BigInt.asUintN(48, state * MULTIPLIER + 11n);
    return Math.floor(Number(state) / 2 ** (48 - count));
  };
  return () => (nextBits(26) * 2 ** 27 + nextBits(27)) / 2 ** 53;
}
