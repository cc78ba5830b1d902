import type { AnyNode } from 'acorn';
import { visit, type Outline } from './outline.js';
import type { ParsedScript } from './script.js';

const CONVERTING_OPERATORS = new Set('+ - * / % < > <= >= & | ^ << >> >>> ~'.split(' '));

/** Functions that turn each argument into text or a number before they do anything else. */
const CONVERTING_FUNCTIONS = new Set([
  ...['String', 'Number', 'parseInt', 'parseFloat', 'isNaN', 'upper', 'lower', 'initCap'],
  ...['trim', 'ltrim', 'rtrim', 'lpad', 'rpad', 'substr', 'replace', 'indexOf', 'str2date'],
]);

/**
 * In Rhino a field is an object, such as `new String(..)`, which is slow. This gives a test for
 * the names whose every use converts them at once, so that a primitive behaves the same.
 */
export function findConvertedNames(
  scripts: readonly ParsedScript[],
  outline: Outline,
): (name: string) => boolean {
  const kept = new Set<string>();
  for (const script of scripts) {
    visit(script, (node, ancestors) => {
      if (node.type === 'Identifier' && !isConverted(node, ancestors, outline)) kept.add(node.name);
    });
  }
  return (name) => !outline.isDynamic && !kept.has(name);
}

function isConverted(node: AnyNode, ancestors: AnyNode[], { assigned }: Outline): boolean {
  const [grandparent, parent] = ancestors.slice(-2);
  switch (parent.type) {
    case 'BinaryExpression': {
      const other = parent.left === node ? parent.right : parent.left;
      const isLoose = parent.operator === '==' || parent.operator === '!=';
      if (isLoose) return other.type === 'Literal' && !other.regex;
      return CONVERTING_OPERATORS.has(parent.operator);
    }
    case 'UnaryExpression':
      return CONVERTING_OPERATORS.has(parent.operator);
    case 'MemberExpression':
      return grandparent.type === 'CallExpression' && grandparent.callee === parent;
    case 'CallExpression': {
      const name = parent.callee.type === 'Identifier' ? parent.callee.name : '';
      return CONVERTING_FUNCTIONS.has(name) && !assigned.has(name);
    }
    default:
      return false;
  }
}
