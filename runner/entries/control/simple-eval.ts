import { failed } from '../../errors.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { fieldAsText, rowAt } from '../../job/result-rows.js';
import { choice, expanded, flag, parsed, text, type Settings } from '../../kettle/settings.js';
import { compileDateMask } from '../../values/date-mask.js';
import { compileJavaRegex } from '../../values/java-regex.js';

const inList = (value: string, list: string) => items(list).some((item) => item.trim() === value);

const TEXT_TESTS: Record<string, (value: string, other: string) => boolean> = {
  equal: (value, other) => value === other,
  different: (value, other) => value !== other,
  contains: (value, other) => value.includes(other),
  notcontains: (value, other) => !value.includes(other),
  startswith: (value, other) => value.startsWith(other),
  notstatwith: (value, other) => !value.startsWith(other),
  endswith: (value, other) => value.endsWith(other),
  notendwith: (value, other) => !value.endsWith(other),
  regexp: (value, other) => compileJavaRegex(other, { whole: true }).test(value),
  inlist: inList,
  notinlist: (value, other) => !inList(value, other),
};

const ORDER_TESTS: Record<string, (value: number, other: number) => boolean> = {
  equal: (value, other) => value === other,
  different: (value, other) => value !== other,
  smaller: (value, other) => value < other,
  smallequal: (value, other) => value <= other,
  greater: (value, other) => value > other,
  greaterequal: (value, other) => value >= other,
};

/** Spoon writes a code for both kinds of test, and Kettle takes an unknown one for `equal`. */
const testCode = (tag: string, codes: string[]) =>
  parsed(tag, (given) => codes.find((code) => code === given.toLowerCase()) ?? 'equal');

const settings = {
  source: choice('valuetype', ['field', 'variable'], 'field'),
  field: expanded('fieldname'),
  variable: text('variablename'),
  type: choice('fieldtype', ['string', 'number', 'datetime', 'boolean'], 'string'),
  mask: expanded('mask', 'M/d/yy h:mm a'),
  other: expanded('comparevalue'),
  least: expanded('minvalue'),
  greatest: expanded('maxvalue'),
  textTest: testCode('successcondition', Object.keys(TEXT_TESTS)),
  orderTest: testCode('successnumbercondition', [...Object.keys(ORDER_TESTS), 'between', 'inlist', 'notinlist']),
  wanted: choice('successbooleancondition', { true: true, false: false }, true),
  whenSet: flag('successwhenvarset'),
};

type Own = Settings<typeof settings>;

export default defineEntry({
  ids: ['SIMPLE_EVAL'],
  summary: 'Tests a variable, or a field of the first result row.',
  departures: ['A date is compared with every date of a list; Kettle reads only the first.'],
  settings,
  run(entry) {
    const { source, variable, whenSet, type, other, textTest, wanted } = entry.settings;
    if (source === 'variable' && variable === '') throw failed('no variable is named');
    const name = variable.trim().replace(/^(\$\{|%%)(.*)(\}|%%)$/, '$2');
    if (source === 'variable' && whenSet) return entry.variables.get(name) !== undefined;
    const value = valueOf(entry);
    if (type === 'boolean') return /^(y|yes|true|1)$/i.test(value) === wanted;
    if (type !== 'string') return testOrder(value, entry.settings);
    // Kettle takes any variable for empty unless it is one of Java's system properties.
    const asksIfEmpty = source === 'variable' && textTest === 'equal' && other === '';
    if (asksIfEmpty && !isSystemProperty(name, entry)) return true;
    return TEXT_TESTS[textTest](value, other);
  },
});

function isSystemProperty(name: string, { host, assignment, variables }: Entry): boolean {
  const wasSet = Object.hasOwn(host.environment, name) || assignment.jvmNames?.includes(name);
  return wasSet === true && variables.get(name) !== undefined;
}

function valueOf({ settings: { source, field, variable }, variables, result }: Entry<Own>): string {
  if (source === 'field') return fieldAsText(rowAt(result.rows, 0), field) ?? '';
  return variables.expand(/\$[{[]|%%|[}\]]/.test(variable) ? variable : `\${${variable}}`);
}

function items(list: string): string[] {
  return list.replace(/,+$/, '').split(',');
}

function testOrder(text: string, { type, mask, orderTest, other, least, greatest }: Own): boolean {
  const read = type === 'number' ? readNumber : (date: string) => readDate(date, mask);
  const value = read(text);
  if (orderTest === 'between') {
    if (read(least) >= read(greatest)) throw failed(`${least} is not less than ${greatest}`);
    return value >= read(least) && value <= read(greatest);
  }
  if (!orderTest.endsWith('inlist')) return ORDER_TESTS[orderTest](value, read(other));
  return items(other).some((item) => read(item) === value) === (orderTest === 'inlist');
}

function readNumber(text: string): number {
  const match = /^\s*([+-]?(NaN|Infinity|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?))[dDfF]?\s*$/.exec(text);
  if (!match) throw failed(`"${text}" is not a number`);
  return Number(match[1]);
}

function readDate(text: string, mask: string): number {
  const time = compileDateMask(mask, { lenient: true }).parse(text);
  if (time === undefined) throw failed(`"${text}" is not a date in the form ${mask}`);
  return time;
}
