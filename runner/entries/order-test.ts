import { failed } from '../errors.js';
import { expanded, group, parsed } from '../kettle/settings.js';

const ORDER_TESTS: Record<string, (value: number, other: number) => boolean> = {
  equal: (value, other) => value === other,
  different: (value, other) => value !== other,
  smaller: (value, other) => value < other,
  smallequal: (value, other) => value <= other,
  greater: (value, other) => value > other,
  greaterequal: (value, other) => value >= other,
};

/** Spoon writes a code for both kinds of test, and Kettle takes an unknown one for `equal`. */
export const testCode = (tag: string, codes: string[]) =>
  parsed(tag, (given) => codes.find((code) => code === given.toLowerCase()) ?? 'equal');

/** A comparison of numbers or dates, as several entries have it. */
export const ORDER_TEST = group({
  code: testCode('successnumbercondition', [
    ...Object.keys(ORDER_TESTS),
    'between',
    'inlist',
    'notinlist',
  ]),
  other: expanded('comparevalue'),
  least: expanded('minvalue'),
  greatest: expanded('maxvalue'),
});

export function testOrder(
  value: number,
  { code, other, least, greatest }: ReturnType<typeof ORDER_TEST.read>,
  read: (text: string) => number,
): boolean {
  if (code === 'between') {
    if (read(least) >= read(greatest)) throw failed(`${least} is not less than ${greatest}`);
    return value >= read(least) && value <= read(greatest);
  }
  if (!code.endsWith('inlist')) return ORDER_TESTS[code](value, read(other));
  return items(other).some((item) => read(item) === value) === (code === 'inlist');
}

export function items(list: string): string[] {
  return list.replace(/,+$/, '').split(',');
}

export function readNumber(text: string): number {
  const match = /^\s*([+-]?(NaN|Infinity|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?))[dDfF]?\s*$/.exec(text);
  if (!match) throw failed(`"${text}" is not a number`);
  return Number(match[1]);
}
