import type { Batch } from '../rows/batch.js';
import type { Layout } from '../rows/layout.js';
import { parseValueType } from '../values/type-names.js';
import { createField } from '../values/types.js';
import { compileTest, TEST_NAMES, type Constant, type Test } from './condition-tests.js';
import { subtree, type Setting } from './settings.js';
import type { XmlElement } from './xml.js';

export type Condition = (Test | { readonly parts: readonly Condition[] }) & {
  readonly negated: boolean;
  /** How it joins the conditions before it in its list. */
  readonly operator: string;
};

export type RowPredicate = (row: number) => boolean;
/** Binds to a batch once, and then judges its rows by position. */
export type CompiledCondition = (batch: Batch) => RowPredicate;

type Join = (before: RowPredicate, next: RowPredicate) => RowPredicate;

const JOINS = new Map<string, Join>([
  ['OR', (before, next) => (row) => before(row) || next(row)],
  ['AND', (before, next) => (row) => before(row) && next(row)],
  ['OR NOT', (before, next) => (row) => before(row) || !next(row)],
  ['AND NOT', (before, next) => (row) => before(row) && !next(row)],
  ['XOR', (before, next) => (row) => before(row) !== next(row)],
]);

function readTestName(text: string): Test['name'] {
  return TEST_NAMES.find((name) => name === text.trim().toUpperCase()) ?? '=';
}

function readConstant(value: XmlElement): Constant {
  const field = createField('constant', parseValueType(value.text('type')), {
    mask: value.text('mask') || undefined,
  });
  return { field, text: value.flag('isnull') ? '' : value.text('text') };
}

function readCondition(element: XmlElement): Condition {
  const negated = element.flag('negated');
  const operator = element.text('operator').trim().toUpperCase();
  const parts = element.all('conditions/condition').map(readCondition);
  if (parts.length > 0) return { negated, operator, parts };
  const value = element.find('value');
  return {
    negated,
    operator,
    name: readTestName(element.text('function')),
    left: element.text('leftvalue'),
    right: element.text('rightvalue'),
    constant: value && readConstant(value),
  };
}

/** The oldest files have a list of keys, any of which may hold. */
function readKey(key: XmlElement): Condition {
  return {
    negated: false,
    operator: 'OR',
    name: readTestName(key.text('condition')),
    left: key.text('name'),
    right: key.text('field'),
    constant: { field: createField('constant', 'String'), text: key.text('value') },
  };
}

/** The path is that of the element around `<condition>`. */
export function conditionSetting(path = 'compare'): Setting<Condition> {
  return subtree(path, (compare) => {
    const element = compare?.find('condition');
    if (element) return readCondition(element);
    return { negated: false, operator: '', parts: compare?.all('key').map(readKey) ?? [] };
  });
}

/** The names of the fields that it reads. With none, the user has left the condition empty. */
export function conditionFields(condition: Condition): string[] {
  if ('parts' in condition) return condition.parts.flatMap(conditionFields);
  return [condition.left, condition.right].filter(Boolean);
}

/** Parts fold from left to right, with no precedence. */
function compileParts(conditions: readonly Condition[], layout: Layout): CompiledCondition {
  const parts = conditions.map((part) => compileCondition(part, layout));
  return (batch) => {
    let holds: RowPredicate = parts.at(0)?.(batch) ?? (() => false);
    for (let index = 1; index < parts.length; index++) {
      holds = JOINS.get(conditions[index].operator)?.(holds, parts[index](batch)) ?? holds;
    }
    return holds;
  };
}

/** As in Kettle, a test whose left field is not in the layout is false, even when negated. */
export function compileCondition(condition: Condition, layout: Layout): CompiledCondition {
  const isList = 'parts' in condition;
  if (!isList && condition.name !== 'TRUE' && layout.indexOf(condition.left) < 0) {
    return () => () => false;
  }
  const bind = isList ? compileParts(condition.parts, layout) : compileTest(condition, layout);
  if (!condition.negated) return bind;
  return (batch) => {
    const holds = bind(batch);
    return (row) => !holds(row);
  };
}
