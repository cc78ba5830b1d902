import { compileJavaText } from '../../../values/java-text.js';
import * as distances from '../../../values/similarity/edit-distance.js';
import { jaro, jaroWinkler } from '../../../values/similarity/jaro.js';
import * as phonetics from '../../../values/similarity/phonetic.js';
import { operand, type CalculatorFunction, type FunctionTable } from './function.js';
import { ofText } from './texts.js';

function ofTwoTexts(
  measure: (a: string, b: string) => number,
  type: 'Integer' | 'Number',
): CalculatorFunction {
  return {
    defaultType: type,
    compile(operands) {
      const [first, second] = [0, 1].map((at) => compileJavaText(operand(operands, at).type));
      return {
        type,
        evaluate: (a, b) => (a === null || b === null ? null : measure(first(a)!, second(b)!) + 0),
      };
    },
  };
}

export const SIMILARITY: FunctionTable = {
  LEVENSHTEIN_DISTANCE: ofTwoTexts(distances.levenshtein, 'Integer'),
  DAMERAU_LEVENSHTEIN: ofTwoTexts(distances.damerauLevenshtein, 'Integer'),
  NEEDLEMAN_WUNSH: ofTwoTexts(distances.needlemanWunsch, 'Integer'),
  JARO: ofTwoTexts(jaro, 'Number'),
  JARO_WINKLER: ofTwoTexts(jaroWinkler, 'Number'),
  SOUNDEX: ofText((text) => phonetics.soundex(text)),
  REFINED_SOUNDEX: ofText((text) => phonetics.refinedSoundex(text)),
  METAPHONE: ofText((text) => phonetics.metaphone(text)),
  DOUBLE_METAPHONE: ofText((text) => phonetics.doubleMetaphone(text)),
};
