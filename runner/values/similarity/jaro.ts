// Kettle has two forms of Jaro's measure, which differ in their windows and in letter case.

interface Matches {
  /** The matched characters, in the order of each text. */
  inSource: string[];
  inTarget: string[];
}

/** Pairs each character with the first free equal one from `before` places back to `after` on. */
function match(source: string, target: string, before: number, after: number): Matches {
  const isTaken = new Uint8Array(target.length);
  const inSource: string[] = [];
  for (let i = 0; i < source.length; i++) {
    const last = Math.min(i + after, target.length - 1);
    let j = Math.max(0, i - before);
    while (j <= last && (isTaken[j] === 1 || target[j] !== source[i])) j++;
    if (j > last) continue;
    isTaken[j] = 1;
    inSource.push(source[i]);
  }
  return { inSource, inTarget: target.split('').filter((_, j) => isTaken[j] === 1) };
}

function score(a: string, b: string, ofOne: string[], ofOther: string[]): number {
  const common = ofOne.length;
  if (common === 0 || common !== ofOther.length) return 0;
  const swaps = ofOne.filter((character, i) => character !== ofOther[i]).length >> 1;
  return (common / a.length + common / b.length + (common - swaps) / common) / 3;
}

function commonPrefixLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The Calculator's form. */
export function jaro(a: string, b: string): number {
  const [shorter, longer] = a.length > b.length ? [b, a] : [a, b];
  const reach = Math.max(0, (longer.length >> 1) - 1);
  const { inSource, inTarget } = match(shorter, longer, reach, reach);
  return score(a, b, inSource, inTarget);
}

/** The Calculator's form: a prefix of any length counts, but only from a likeness of 0.7. */
export function jaroWinkler(a: string, b: string): number {
  const likeness = jaro(a, b);
  if (likeness < 0.7) return likeness;
  const weight = Math.min(0.1, 1 / Math.max(a.length, b.length));
  return likeness + weight * commonPrefixLength(a, b) * (1 - likeness);
}

/** FuzzyMatch's form. */
export function caselessJaro(first: string, second: string): number {
  const [a, b] = [first.toLowerCase(), second.toLowerCase()];
  const reach = (Math.min(a.length, b.length) >> 1) + 1;
  const matched = (source: string, target: string) =>
    match(source, target, reach, reach - 1).inSource;
  return score(a, b, matched(a, b), matched(b, a));
}

/** FuzzyMatch's form: up to four characters of prefix count. */
export function caselessJaroWinkler(a: string, b: string): number {
  const likeness = caselessJaro(a, b);
  const prefix = Math.min(4, commonPrefixLength(a.toLowerCase(), b.toLowerCase()));
  return likeness + prefix * 0.1 * (1 - likeness);
}
