import { compileJavaRegex } from '../../../values/java-regex.js';
import { ExactNumber, writeJson, type Json } from './json-value.js';
import { parseJson } from './parse-json.js';
import type { PathScanner } from './path-scanner.js';

type Test = (node: Json, root: Json) => boolean;
/** Undefined where a path finds nothing. */
type Found = Json | undefined;
type Operand = (node: Json, root: Json) => Found;
type ReadPath = () => { select(node: Json, root: Json, leafToNull: boolean): Json[] };

function plain(value: Found): Found {
  return value instanceof ExactNumber ? Number(value.text) : value;
}

/** As in Jayway, a number equals a string that spells it. */
function equals(left: Found, right: Found): boolean {
  const [a, b] = [plain(left), plain(right)];
  if (a === undefined || b === undefined) return false;
  if (typeof a === 'number' && typeof b === 'string') return b.trim() !== '' && a === Number(b);
  if (typeof a === 'string' && typeof b === 'number') return equals(b, a);
  return typeof a === 'object' ? writeJson(a) === writeJson(b) : a === b;
}

/** NaN for values that have no order. */
function compare(left: Found, right: Found): number {
  const [a, b] = [plain(left), plain(right)];
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  if (typeof a !== 'string' || typeof b !== 'string') return NaN;
  return a < b ? -1 : Number(a > b);
}

function sizeOf(value: Found): number | undefined {
  return typeof value === 'string' || Array.isArray(value) ? value.length : undefined;
}

function isIn(item: Found, list: Found): boolean {
  return Array.isArray(list) && list.some((one) => equals(item, one));
}

const OPERATORS: Record<string, (left: Found, right: Found) => boolean> = {
  '==': equals,
  '!=': (a, b) => !equals(a, b),
  '<': (a, b) => compare(a, b) < 0,
  '<=': (a, b) => compare(a, b) <= 0,
  '>': (a, b) => compare(a, b) > 0,
  '>=': (a, b) => compare(a, b) >= 0,
  in: isIn,
  nin: (a, b) => !isIn(a, b),
  contains: (a, b) => (typeof a === 'string' && typeof b === 'string' ? a.includes(b) : isIn(b, a)),
  size: (a, b) => equals(sizeOf(a), b),
  empty: (a, b) => sizeOf(a) !== undefined && (sizeOf(a) === 0) === b,
};

/** Reads what follows the `?` of a filter. */
export function readCondition(scanner: PathScanner, readPath: ReadPath): Test {
  const either = (): Test => {
    const tests = [both()];
    while (scanner.take(/\s*\|\|/y)) tests.push(both());
    return (node, root) => tests.some((test) => test(node, root));
  };
  const both = (): Test => {
    const tests = [single()];
    while (scanner.take(/\s*&&/y)) tests.push(single());
    return (node, root) => tests.every((test) => test(node, root));
  };
  const single = (): Test => {
    if (scanner.take(/\s*!/y)) {
      const test = single();
      return (node, root) => !test(node, root);
    }
    if (!scanner.take(/\s*\(/y)) return readComparison(scanner, readPath);
    const test = either();
    scanner.require(/\s*\)/y);
    return test;
  };
  return single();
}

function readComparison(scanner: PathScanner, readPath: ReadPath): Test {
  const left = readOperand(scanner, readPath);
  const pattern = scanner.take(/\s*=~\s*\/((?:\\.|[^\\/])*)\/(i?)/y);
  if (pattern) {
    const regex = compileJavaRegex((pattern[2] && '(?i)') + pattern[1], { whole: true });
    return (node, root) => {
      const value = left(node, root) ?? null;
      return value !== null && regex.test(typeof value === 'string' ? value : writeJson(value));
    };
  }
  const operator = scanner.take(/\s*([=!<>]=|[<>]|n?in|contains|size|empty)/iy)?.[1];
  if (operator === undefined) return (node, root) => left(node, root) !== undefined;
  const holds = OPERATORS[operator.toLowerCase()];
  const right = readOperand(scanner, readPath);
  return (node, root) => holds(left(node, root), right(node, root));
}

function readOperand(scanner: PathScanner, readPath: ReadPath): Operand {
  const start = scanner.take(/\s*([@$])/y)?.[1];
  if (start === undefined) {
    const literal = /\s*(\[[^\]]*\]|-?\d[\d.eE+-]*|true|false|null)/y;
    const value = scanner.takeQuoted() ?? parseJson(scanner.require(literal)[1]);
    return () => value;
  }
  const path = readPath();
  return (node, root) => {
    const found = path.select(start === '@' ? node : root, root, false);
    return found.length > 1 ? found : found.at(0);
  };
}
