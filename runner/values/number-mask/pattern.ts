import { failed } from '../../errors.js';
import type { NumberSymbols } from '../locales.js';
import { quote } from '../text.js';

export interface Affixes {
  readonly prefix: string;
  readonly suffix: string;
}

/** A DecimalFormat pattern, read, with its symbols filled in. */
export interface NumberPattern {
  readonly positive: Affixes;
  readonly negative: Affixes;
  readonly minInteger: number;
  readonly maxInteger: number;
  readonly minFraction: number;
  readonly maxFraction: number;
  /** 0 without grouping. */
  readonly groupSize: number;
  /** 0 without an exponent. */
  readonly exponentDigits: number;
  /** The value is shown times 10 to this power: 2 for percent, 3 for per mille. */
  readonly shift: number;
  readonly alwaysDecimal: boolean;
  readonly decimal: string;
  readonly grouping: string;
}

interface Subpattern {
  prefix: string;
  suffix: string;
  /** Only `#`, `0`, `,` and `.`. */
  body: string;
  exponentDigits: number;
  shift: number;
  monetary: boolean;
}

/** Java 8's texts for the values that have no digits. */
export const NAN_TEXT = '\ufffd';
export const INFINITY_TEXT = '∞';

const TOKEN = /''|'(?:[^']|'')*'?|¤¤?|[^]/g;
const SHIFTS: Readonly<Record<string, number>> = { '%': 2, '‰': 3 };

function malformed(mask: string, why: string) {
  return failed(`the number mask ${quote(mask)} is malformed: ${why}`);
}

function affixText(token: string, symbols: NumberSymbols): string {
  if (token === '¤') return symbols.currency;
  if (token === '¤¤') return symbols.currencyCode;
  if (token === "''") return "'";
  return token.startsWith("'") ? token.slice(1).replace(/'('?)/g, '$1') : token;
}

/** As in Java, digit signs that stray into the suffix still count as part of the number. */
function readSubpattern(tokens: string[], symbols: NumberSymbols, mask: string): Subpattern {
  const part = { prefix: '', suffix: '', body: '', exponentDigits: 0, shift: 0, monetary: false };
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index];
    if (/^[#0,.]$/.test(token)) {
      part.body += token;
    } else if (token === 'E' && /^[#0,.]$/.test(tokens[index - 1] ?? '')) {
      for (; tokens[index + 1] === '0'; index++) part.exponentDigits++;
      if (part.exponentDigits === 0) throw malformed(mask, 'E must be followed by 0');
    } else {
      if (SHIFTS[token] && part.shift) throw malformed(mask, 'it has two percent signs');
      part.shift ||= SHIFTS[token] ?? 0;
      part.monetary ||= token.startsWith('¤');
      part[part.body ? 'suffix' : 'prefix'] += affixText(token, symbols);
    }
  }
  return part;
}

function readDigitCounts({ body, exponentDigits }: Subpattern, mask: string) {
  const [grouped, ...fractions] = body.split('.');
  if (fractions.length > 1) throw malformed(mask, 'it has two decimal points');
  if (fractions[0]?.includes(',')) throw malformed(mask, 'a comma follows the decimal point');
  if (grouped.endsWith(',')) throw malformed(mask, 'a comma must be followed by # or 0');
  let whole = grouped.replaceAll(',', '');
  let fraction = fractions[0] ?? '';
  const hasPoint = fractions.length > 0;
  if (hasPoint && !body.includes('0')) {
    // Java reads "#.##" as "0.##", and ".##" as ".0#".
    if (whole) whole = `${whole.slice(1)}0`;
    else if (fraction) fraction = `0${fraction.slice(1)}`;
  }
  if (!(hasPoint ? /^#*0*\.0*#*$/.test(`${whole}.${fraction}`) : /^#*0*$/.test(whole))) {
    throw malformed(mask, '# and 0 are out of order');
  }
  const minInteger = whole.replace(/^#+/, '').length;
  const comma = grouped.lastIndexOf(',');
  return {
    minInteger,
    maxInteger: exponentDigits > 0 ? whole.length : Infinity,
    minFraction: fraction.replaceAll('#', '').length,
    maxFraction: fraction.length,
    groupSize: comma < 0 ? 0 : grouped.length - comma - 1,
    alwaysDecimal: hasPoint && (!whole || !fraction),
  };
}

export function readNumberPattern(mask: string, symbols: NumberSymbols): NumberPattern {
  const tokens: string[] = mask.match(TOKEN) ?? [];
  if (mask.split("'").length % 2 === 0) throw malformed(mask, 'a quote is not closed');
  const split = tokens.includes(';') ? tokens.indexOf(';') : tokens.length;
  const positive = readSubpattern(tokens.slice(0, split), symbols, mask);
  const second = tokens.slice(split + 1);
  if (second.includes(';') || (!positive.body && split < tokens.length)) {
    throw malformed(mask, 'a semicolon is out of place');
  }
  const given = second.length > 0 ? readSubpattern(second, symbols, mask) : positive;
  const differs = given.prefix !== positive.prefix || given.suffix !== positive.suffix;
  return {
    ...readDigitCounts(positive, mask),
    positive,
    negative: differs ? given : { prefix: `-${positive.prefix}`, suffix: positive.suffix },
    exponentDigits: positive.exponentDigits,
    shift: positive.shift,
    decimal: positive.monetary || given.monetary ? symbols.monetaryDecimal : symbols.decimal,
    grouping: symbols.grouping,
  };
}

/** Whether the pattern writes bare digits, with a leading minus and nothing else around them. */
export function isPlain({ positive, negative, exponentDigits }: NumberPattern): boolean {
  const around = positive.prefix + positive.suffix + negative.suffix;
  return around === '' && negative.prefix === '-' && exponentDigits === 0;
}
