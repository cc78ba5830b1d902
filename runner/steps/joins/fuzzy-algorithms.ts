import * as edits from '../../values/similarity/edit-distance.js';
import { caselessJaro, caselessJaroWinkler } from '../../values/similarity/jaro.js';
import { letterPairSimilarity } from '../../values/similarity/letter-pairs.js';
import * as sounds from '../../values/similarity/phonetic.js';
import type { Value } from '../../values/types.js';

type Measure = (candidate: string, wanted: string) => number;

export type Algorithm =
  | { kind: 'distance' | 'likeness'; measure: Measure }
  | { kind: 'sound'; encode: (text: string) => string | null };

export const ALGORITHMS: Record<string, Algorithm> = {
  levenshtein: { kind: 'distance', measure: edits.levenshtein },
  dameraulevenshtein: { kind: 'distance', measure: edits.damerauLevenshtein },
  needlemanwunsch: { kind: 'distance', measure: (a, b) => Math.abs(edits.needlemanWunsch(a, b)) },
  jaro: { kind: 'likeness', measure: caselessJaro },
  jarowinkler: { kind: 'likeness', measure: caselessJaroWinkler },
  pairsimilarity: { kind: 'likeness', measure: letterPairSimilarity },
  metaphone: { kind: 'sound', encode: sounds.metaphone },
  doublemataphone: { kind: 'sound', encode: sounds.doubleMetaphone },
  soundex: { kind: 'sound', encode: sounds.soundex },
  refinedsoundex: { kind: 'sound', encode: sounds.refinedSoundex },
};

export interface MatchRules {
  algorithm: Algorithm;
  caseSensitive: boolean;
  closestOnly: boolean;
  least: string;
  greatest: string;
}

export interface Match {
  /** A position among the candidates. */
  position: number;
  /** The distance, likeness or phonetic code. */
  score: Value;
}

/** Gives the one best match, or all that are within the limits. */
export function compileMatcher(rules: MatchRules, candidates: string[]): (text: string) => Match[] {
  const { algorithm, closestOnly } = rules;
  if (algorithm.kind === 'sound') {
    const lastOfCode = new Map(candidates.map((text, at) => [algorithm.encode(text), at]));
    return (text) => {
      const score = algorithm.encode(text);
      const position = score === null ? undefined : lastOfCode.get(score);
      return position === undefined ? [] : [{ position, score }];
    };
  }
  const isDistance = algorithm.kind === 'distance';
  const withinLimits = compileSearch(rules, algorithm.measure, candidates);
  if (!closestOnly) return withinLimits;
  return (text) => {
    const matches = withinLimits(text);
    if (isDistance) return firstBest(matches, -1);
    const alike = matches.filter(
      ({ score, position }) => score > 0 || candidates[position] === text,
    );
    return firstBest(alike, 1);
  };
}

type Measured = Match & { score: number };

function firstBest(matches: Measured[], sign: 1 | -1): Measured[] {
  if (matches.length === 0) return [];
  return [matches.reduce((best, one) => (one.score * sign > best.score * sign ? one : best))];
}

function compileSearch(rules: MatchRules, measure: Measure, candidates: string[]) {
  const isDistance = rules.algorithm.kind === 'distance';
  const limit = (text: string, fallback: number) => {
    const value = text.trim() === '' ? NaN : Number(text);
    return (isDistance ? Number.isInteger(value) : !Number.isNaN(value)) ? value : fallback;
  };
  const [least, greatest] = [limit(rules.least, 0), limit(rules.greatest, isDistance ? 5 : 1)];
  const fold = (text: string) => (isDistance && !rules.caseSensitive ? text.toLowerCase() : text);
  const folded = candidates.map(fold);
  return (text: string): Measured[] => {
    const wanted = fold(text);
    const matches: Measured[] = [];
    folded.forEach((candidate, position) => {
      if (isDistance && Math.abs(candidate.length - wanted.length) > greatest) return;
      const score = measure(candidate, wanted);
      if (score >= least && score <= greatest) matches.push({ position, score });
    });
    return matches;
  };
}
