/**
 * The order in which a Java HashMap gives back entries with these hash codes. Kettle promises no
 * order where it uses one, but files written from such steps show it.
 */
export function hashMapOrder(hashCodes: readonly number[], initialBuckets = 16): number[] {
  let buckets = initialBuckets;
  while (hashCodes.length > buckets * 0.75) buckets *= 2;
  const bucketOf = hashCodes.map((hash) => (hash ^ (hash >>> 16)) & (buckets - 1));
  return [...hashCodes.keys()].sort((a, b) => bucketOf[a] - bucketOf[b]);
}
