import { failed } from '../errors.js';
import type { Batch } from '../rows/batch.js';
import { BytesColumn, ConstantColumn, NULL_START, type Column } from '../rows/column.js';
import type { Layout } from '../rows/layout.js';
import { LazyColumn } from '../rows/lazy-column.js';
import { compileComparison } from '../values/comparison.js';
import { compileFormatter, compileNullTest, compileParser } from '../values/conversion.js';
import { valueDefaults } from '../values/defaults.js';
import { compileJavaRegex } from '../values/java-regex.js';
import { COMPATIBLE_DATE_MASK, compileCompatibleFormatter } from '../values/java-text.js';
import { rememberLast } from '../values/remember.js';
import { createField, type Field, type Value } from '../values/types.js';

/** A value typed into a condition. Empty text is null. */
export interface Constant {
  readonly field: Field;
  readonly text: string;
}

/** One comparison of a condition. */
export interface Test {
  readonly name: keyof typeof TESTS | 'TRUE';
  readonly left: string;
  readonly right: string;
  readonly constant?: Constant;
}

type CompileTest = (left: Field, right: Field) => (a: Value, b: Value) => boolean;

function ordering(holds: (order: number) => boolean, nullFails = false): CompileTest {
  return (left, right) => {
    const compare = compileComparison(left, right);
    const isNull = compileNullTest(left);
    return (a, b) => !(nullFails && isNull(a)) && holds(compare(a, b));
  };
}

function textual(holds: (text: string, part: string) => boolean): CompileTest {
  return (left, right) => {
    const [textOfLeft, textOfRight] = [left, right].map(compileCompatibleFormatter);
    return (a, b) => {
      const text = textOfLeft(a);
      const part = textOfRight(b);
      return text !== null && part !== null && holds(text, part);
    };
  };
}

function matching(toPattern: (text: string) => string): CompileTest {
  return (left, right) => {
    const isNull = compileNullTest(left);
    const regexOf = rememberLast((text: string) =>
      compileJavaRegex(toPattern(text), { whole: true }),
    );
    const matches = textual((text, pattern) => regexOf(pattern).test(text))(left, right);
    return (a, b) => !isNull(a) && matches(a, b);
  };
}

/** A backslash keeps a semicolon from ending an item, and is itself dropped. */
function splitList(list: string | null): Set<string | null> {
  const items = list?.split(/(?<!\\);/) ?? [];
  if (items.at(-1) === '') items.pop();
  return new Set(items.map((item) => item.replaceAll('\\', '')));
}

const inList: CompileTest = (left, right) => {
  const textOfLeft = compileCompatibleFormatter(left);
  const textOfRight = compileFormatter(right);
  const itemsOf = rememberLast((list: Value) => splitList(textOfRight(list)));
  return (a, b) => itemsOf(b).has(textOfLeft(a));
};

const TESTS = {
  '=': ordering((order) => order === 0),
  '<>': ordering((order) => order !== 0),
  '<': ordering((order) => order < 0, true),
  '<=': ordering((order) => order <= 0, true),
  '>': ordering((order) => order > 0),
  '>=': ordering((order) => order >= 0),
  REGEXP: matching((pattern) => pattern),
  LIKE: matching((pattern) => pattern.replaceAll('%', '.*').replaceAll('?', '.')),
  'IS NULL': compileNullTest,
  'IS NOT NULL': (left) => {
    const isNull = compileNullTest(left);
    return (a) => !isNull(a);
  },
  'IN LIST': inList,
  CONTAINS: textual((text, part) => text.includes(part)),
  'STARTS WITH': textual((text, part) => text.startsWith(part)),
  'ENDS WITH': textual((text, part) => text.endsWith(part)),
} satisfies Record<string, CompileTest>;

export const TEST_NAMES = [...Object.keys(TESTS), 'TRUE'] as Test['name'][];

/** Kettle stores constants in fixed formats whatever their mask, and takes a bad one for null. */
function valueOfConstant({ field: { name, type, mask }, text }: Constant): Value {
  if (type === 'String') return text || null;
  const masks: Partial<Record<string, string>> = { Date: COMPATIBLE_DATE_MASK, Timestamp: mask };
  const formats = { mask: masks[type], decimalSymbol: '.', trim: 'both' } as const;
  try {
    return compileParser(createField(name, type, formats))(text);
  } catch {
    return null;
  }
}

function isPlainText(field: Field): boolean {
  const isAltered = (field.trim ?? 'none') !== 'none' || field.padded || field.ignoreCase;
  return field.type === 'String' && !isAltered && field.collatorStrength === undefined;
}

function bytesOf(column: Column): BytesColumn | undefined {
  if (column instanceof LazyColumn && isPlainText(column.formats)) return column.text;
  return column instanceof BytesColumn ? column : undefined;
}

function equalsBytes({ bytes, starts, ends }: BytesColumn, wanted: Uint8Array, row: number) {
  const start = starts[row];
  if (start === NULL_START) return wanted.length === 0;
  if (ends[row] - start !== wanted.length) return false;
  for (let index = 0; index < wanted.length; index++) {
    if (bytes[start + index] !== wanted[index]) return false;
  }
  return true;
}

/** The bytes that decide a test of text without decoding it, if there are such. */
function decidingBytes(name: Test['name'], constant: Value): Uint8Array | undefined {
  if (name.endsWith('NULL')) return valueDefaults().emptyDiffersFromNull ? undefined : Buffer.of();
  const isEquality = name === '=' || name === '<>';
  return isEquality && typeof constant === 'string' ? Buffer.from(constant) : undefined;
}

export function compileTest(
  test: Test,
  layout: Layout,
): (batch: Batch) => (row: number) => boolean {
  const { name } = test;
  if (name === 'TRUE') return () => () => true;
  const leftIndex = layout.require(test.left);
  const left = layout.fields[leftIndex];
  const constant = test.constant ? valueOfConstant(test.constant) : null;
  const rightIndex = constant === null && test.right ? layout.require(test.right) : -1;
  const right = rightIndex < 0 ? test.constant?.field : layout.fields[rightIndex];
  const holds =
    right || !/[<=>]|LIST/.test(name) ? TESTS[name](left, right ?? left) : lacksRight(test);
  const wanted = isPlainText(left) ? decidingBytes(name, constant) : undefined;
  const ifEqual = name === '=' || name === 'IS NULL';
  return ({ columns, length }) => {
    const a = columns[leftIndex];
    const text = bytesOf(a);
    if (wanted && text) return (row) => equalsBytes(text, wanted, row) === ifEqual;
    const b = rightIndex < 0 ? new ConstantColumn(constant, length) : columns[rightIndex];
    return (row) => holds(a.get(row), b.get(row));
  };
}

function lacksRight({ name, left }: Test): () => never {
  return () => {
    throw failed(`the condition "${left} ${name}" has nothing on its right side`, { field: left });
  };
}
