import { doubleMetaphone as bothMetaphones } from 'double-metaphone';

// The codes are those of Apache Commons Codec, which Kettle uses.

const CODE_LENGTH = 4;

/** Accents are dropped, and so are letters outside A to Z, on which Kettle crashes. */
function lettersOf(text: string): string {
  return text
    .normalize('NFD')
    .toUpperCase()
    .replace(/[^A-Z]/g, '');
}

/** Turns each letter into its digit, and each run of one digit into a single one. */
function digitsOf(letters: string, digitOfLetter: string): string {
  const digits = letters.replace(/./g, (letter) => digitOfLetter[letter.charCodeAt(0) - 65]);
  return digits.replace(/(.)\1+/g, '$1');
}

export function soundex(text: string): string {
  const letters = lettersOf(text);
  if (letters === '') return '';
  const digits = digitsOf(letters.replace(/(?!^)[HW]/g, ''), '01230120022455012623010202');
  const code = letters[0] + digits.slice(1).replaceAll('0', '');
  return code.padEnd(CODE_LENGTH, '0').slice(0, CODE_LENGTH);
}

export function refinedSoundex(text: string): string {
  const letters = lettersOf(text);
  return letters.slice(0, 1) + digitsOf(letters, '01360240043788015936020505');
}

/** The primary code; null for blank text. */
export function doubleMetaphone(text: string): string | null {
  const word = text.trim();
  return word === '' ? null : bothMetaphones(word)[0].slice(0, CODE_LENGTH);
}

/** At each place the first rule that fits gives its sound. `$&` is the letter itself. */
const METAPHONE_RULES: readonly (readonly [RegExp, string])[] = [
  [/(?<=([^C]))\1/y, ''],
  [/^[AEIOU]/y, '$&'],
  [/(?<=M)B$|(?<=S)C(?=[EIY])|(?<=C)K|T(?=CH)/y, ''],
  [/C(?=IA)|S(?=H|I[AO])|T(?=I[AO])/y, 'X'],
  [/C(?=[EIY])|Z/y, 'S'],
  [/(?<=S)C|^C(?=H[AEIOU])|C(?!H)|Q/y, 'K'],
  [/C/y, 'X'],
  [/DG[EIY]|G(?=[EIY])/y, 'J'],
  [/G(?=H(?![AEIOU]))|(?!^)G(?=N)/y, ''],
  [/G/y, 'K'],
  [/(?<![CSPTG])H(?=[AEIOU])|[WY](?=[AEIOU])/y, '$&'],
  [/P(?=H)|V/y, 'F'],
  [/T(?=H)/y, '0'],
  [/D/y, 'T'],
  [/X/y, 'KS'],
  [/[BFJKLMNPRST]/y, '$&'],
  [/[^]/y, ''],
];

export function metaphone(text: string): string {
  if (text.length <= 1) return text.toUpperCase();
  const word = text
    .toUpperCase()
    .replace(/^(?:[KGP](?=N)|A(?=E)|W(?=R)|(W)H|X)/, (start, w = '') =>
      start === 'X' ? 'S' : String(w),
    );
  let code = '';
  for (let at = 0; at < word.length && code.length < CODE_LENGTH;) {
    const [rule, sound] = METAPHONE_RULES.find(([pattern]) => {
      pattern.lastIndex = at;
      return pattern.test(word);
    })!;
    code += sound === '$&' ? word[at] : sound;
    at = rule.lastIndex;
  }
  return code.slice(0, CODE_LENGTH);
}
