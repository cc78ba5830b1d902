import { failed } from '../../errors.js';
import { defineEntry } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { fieldAsText, rowAt } from '../../job/result-rows.js';
import { choice, expanded, flag, text, type Settings } from '../../kettle/settings.js';
import { compileDateMask } from '../../values/date-mask.js';
import { compileJavaRegex } from '../../values/java-regex.js';
import { items, ORDER_TEST, readNumber, testCode, testOrder } from '../order-test.js';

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

const settings = {
  source: choice('valuetype', ['field', 'variable'], 'field'),
  field: expanded('fieldname'),
  variable: text('variablename'),
  type: choice('fieldtype', ['string', 'number', 'datetime', 'boolean'], 'string'),
  mask: expanded('mask', 'M/d/yy h:mm a'),
  textTest: testCode('successcondition', Object.keys(TEXT_TESTS)),
  test: ORDER_TEST,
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
    const { source, variable, whenSet, type, mask, test, textTest, wanted } = entry.settings;
    const { other } = test;
    if (source === 'variable' && variable === '') throw failed('no variable is named');
    const name = variable.trim().replace(/^(\$\{|%%)(.*)(\}|%%)$/, '$2');
    if (source === 'variable' && whenSet) return entry.variables.get(name) !== undefined;
    const value = valueOf(entry);
    if (type === 'boolean') return /^(y|yes|true|1)$/i.test(value) === wanted;
    const read = type === 'number' ? readNumber : (date: string) => readDate(date, mask);
    if (type !== 'string') return testOrder(read(value), test, read);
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

function readDate(text: string, mask: string): number {
  const time = compileDateMask(mask, { lenient: true }).parse(text);
  if (time === undefined) throw failed(`"${text}" is not a date in the form ${mask}`);
  return time;
}
