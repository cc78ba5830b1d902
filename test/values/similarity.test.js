import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import * as edits from '../../dist/runner/values/similarity/edit-distance.js';
import * as jaros from '../../dist/runner/values/similarity/jaro.js';
import { letterPairSimilarity } from '../../dist/runner/values/similarity/letter-pairs.js';
import * as codes from '../../dist/runner/values/similarity/phonetic.js';

const CODES = {
  soundex: { Robert: 'R163', Ashcraft: 'A261', Tymczak: 'T522', Pfister: 'P236', Müller: 'M460' },
  refinedSoundex: { testing: 'T6036084', jumped: 'J408106', '': '' },
  metaphone: {
    howl: 'HL',
    testing: 'TSTN',
    The: '0',
    quick: 'KK',
    fox: 'FKS',
    Knight: 'NT',
    White: 'WT',
    Xalan: 'SLN',
    COMB: 'KM',
    SCIENCE: 'SNS',
    SCHEDULE: 'SKTL',
    CHARACTER: 'KRKT',
    TEACH: 'TX',
    DODGY: 'TJ',
    SIGNED: 'SNT',
    WATCH: 'WX',
    WHY: '',
  },
  doubleMetaphone: { Smith: 'SM0', Schmidt: 'XMT', Philadelphia: 'FLTL', ' ': null },
};

for (const [name, expected] of Object.entries(CODES)) {
  test(`${name} gives the usual codes`, () => {
    const given = Object.keys(expected).map((word) => [word, codes[name](word)]);
    assert.deepEqual(Object.fromEntries(given), expected);
  });
}

test('a swap is one edit for Damerau and two for Levenshtein', () => {
  assert.equal(edits.damerauLevenshtein('form', 'from'), 1);
  assert.equal(edits.damerauLevenshtein('ca', 'abc'), 3);
  assert.equal(edits.levenshtein('form', 'from'), 2);
  assert.equal(edits.needlemanWunsch('FORM', 'from'), -2);
});

test("Damerau's distance is symmetric, and between half of Levenshtein's and all of it", () => {
  const word = fc.string({ unit: fc.constantFrom('a', 'b', 'c'), maxLength: 7 });
  const property = fc.property(word, word, (a, b) => {
    const [damerau, plain] = [edits.damerauLevenshtein(a, b), edits.levenshtein(a, b)];
    return damerau === edits.damerauLevenshtein(b, a) && damerau <= plain && damerau >= plain / 2;
  });
  fc.assert(property, { seed: 1 });
});

test('likeness has the textbook values', () => {
  assert.equal(jaros.jaro('MARTHA', 'MARHTA').toFixed(3), '0.944');
  assert.equal(jaros.jaroWinkler('DIXON', 'DICKSONX').toFixed(3), '0.813');
  assert.equal(jaros.jaro('abc', 'ABC'), 0);
  assert.equal(jaros.caselessJaroWinkler('martha', 'MARHTA').toFixed(3), '0.961');
  assert.equal(letterPairSimilarity('France', 'French'), 0.4);
});
