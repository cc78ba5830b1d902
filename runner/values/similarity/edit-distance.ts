import { distance } from 'fastest-levenshtein';

export const levenshtein: (a: string, b: string) => number = distance;

/** Like Levenshtein's, but swapping two neighbours is one edit. No part is edited twice. */
export function damerauLevenshtein(a: string, b: string): number {
  let twoBack = new Array<number>(b.length + 1).fill(0);
  let previous = twoBack.map((_, j) => j);
  let current = twoBack.slice();
  for (let i = 1; i <= a.length; i++) {
    current[0] = i;
    for (let j = 1; j <= b.length; j++) {
      const cost = a[i - 1] === b[j - 1] ? 0 : 1;
      current[j] = Math.min(previous[j] + 1, current[j - 1] + 1, previous[j - 1] + cost);
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (isSwap) current[j] = Math.min(current[j], twoBack[j - 2] + cost);
    }
    [twoBack, previous, current] = [previous, current, twoBack];
  }
  return previous[b.length];
}

/** The alignment score where a gap or a mismatch costs 1 and case is ignored: 0 or below. */
export function needlemanWunsch(a: string, b: string): number {
  return 0 - distance(a.toLowerCase(), b.toLowerCase());
}
