function pairsOf(text: string): string[] {
  const pairs = text.toUpperCase().matchAll(/(?=([^ \t-\r]{2}))/g);
  return Array.from(pairs, ([, pair]) => pair);
}

/** The share of neighbouring letters that two texts have in common. NaN if neither has a pair. */
export function letterPairSimilarity(a: string, b: string): number {
  if (a === '' && b === '') return 1;
  const [wanted, free] = [pairsOf(a), pairsOf(b)];
  const total = wanted.length + free.length;
  let shared = 0;
  for (const pair of wanted) {
    const at = free.indexOf(pair);
    if (at < 0) continue;
    free.splice(at, 1);
    shared++;
  }
  return (2 * shared) / total;
}
