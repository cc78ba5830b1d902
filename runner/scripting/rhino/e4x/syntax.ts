import type { AnyNode } from 'acorn';
import { unsupported } from '../../../errors.js';
import { visit } from '../outline.js';
import { placeIn, type ParsedScript, type TextEdit } from '../script.js';
import { READING_METHODS } from './methods.js';

// E4X's operators become property keys such as "@id" and "..item", which XML objects understand.

export const FILTER = '__filter';
export const EQUALS = '__xmlEquals';
export const TYPE_OF = '__xmlTypeOf';
const ITEM = '__item';

const NAME = /[\p{ID_Continue}$]+|\*/u.source;
const ACCESS = new RegExp(
  `default\\s+xml\\s+namespace|\\.\\(|(?<dots>\\.{0,2})(?<at>@?)(?:(?<space>${NAME})::)?(?<name>${NAME})`,
  'gu',
);

const UNBUILT_METHODS = [
  ...['appendChild', 'prependChild', 'insertChildAfter', 'insertChildBefore', 'setChildren'],
  ...['setLocalName', 'setNamespace', 'addNamespace', 'removeNamespace', 'setSettings'],
  ...['inScopeNamespaces', 'namespaceDeclarations', 'comments', 'processingInstructions'],
];

/** Standard JavaScript for the E4X operator at which the parser stopped, if it is one. */
export function operatorEdit(text: string, position: number): TextEdit | undefined {
  const match = [...text.matchAll(ACCESS)].findLast(({ index }) => index <= position);
  if (!match || match.index + match[0].length <= position) return undefined;
  const replacement = standardFormOf(match);
  if (replacement === undefined) return undefined;
  return { start: match.index, end: match.index + match[0].length, text: replacement };
}

function standardFormOf({ 0: whole, groups }: RegExpExecArray): string | undefined {
  const { dots, at, space, name } = groups as Partial<Record<string, string>>;
  if (name === undefined) return whole === '.(' ? `.${FILTER}(` : 'XML.defaultNamespace';
  if (!at && !space && dots !== '..' && whole !== '.*') return undefined;
  const axis = `${dots === '..' ? dots : ''}${at}`;
  const uri = space === '*' ? '*' : `" + ${space} + "`;
  return `${dots ? '' : ITEM}["${axis}${space ? `{${uri}}` : ''}${name}"]`;
}

export function namesXml(script: ParsedScript): boolean {
  let found = false;
  visit(script, (node) => {
    found ||=
      'callee' in node &&
      node.callee.type === 'Identifier' &&
      /^XML(List)?$/.test(node.callee.name);
  });
  return found;
}

function methodCalled(node: AnyNode): string | undefined {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  const { computed, property } = node.callee;
  return !computed && property.type === 'Identifier' ? property.name : undefined;
}

function assignsAttribute(node: AnyNode): boolean {
  if (node.type !== 'AssignmentExpression' || node.left.type !== 'MemberExpression') return false;
  return node.left.property.type === 'Literal' && String(node.left.property.value).startsWith('@');
}

/** Gives filters their scope, and `==` and `typeof` their meaning for XML. */
export function meaningEdits(script: ParsedScript): TextEdit[] {
  const openings: TextEdit[] = [];
  const others: TextEdit[] = [];
  const wrap = ({ start, end }: AnyNode, before: string, after: string) => {
    // Children are visited first, and what a parent opens must come before what they open.
    openings.unshift({ start, end: start, text: ` ${before}` });
    others.push({ start: end, end, text: after });
  };
  visit(script, (node, ancestors) => {
    const method = methodCalled(node) ?? '';
    if (UNBUILT_METHODS.includes(method) || assignsAttribute(node)) {
      const what = method ? `E4X's ${method}` : 'changing XML with E4X';
      throw unsupported(`${placeIn(script.name, node.loc?.start.line)}: ${what} is not supported`);
    }
    if (node.type === 'BinaryExpression' && ['==', '!='].includes(node.operator)) {
      const start = script.text.indexOf(node.operator, node.left.end);
      others.push({ start, end: start + 2, text: ',' });
      wrap(node, `${node.operator === '!=' ? '!' : ''}${EQUALS}(`, ')');
    }
    if (node.type === 'UnaryExpression' && node.operator === 'typeof') {
      const operand = script.text.slice(node.argument.start, node.argument.end);
      // `typeof` alone may name a variable that does not exist.
      const guard =
        node.argument.type === 'Identifier'
          ? `typeof ${operand} == "undefined" ? undefined : `
          : '';
      others.push({
        start: node.start,
        end: node.start + 'typeof'.length,
        text: `${TYPE_OF}(${guard}`,
      });
      others.push({ start: node.end, end: node.end, text: ')' });
    }
    if (node.type !== 'CallExpression') return;
    if (method === FILTER && node.arguments.length === 1) {
      wrap(node.arguments[0], `(${ITEM}) => { with (${ITEM}) return (`, ') }');
    }
    const isOnItem =
      node.callee.type === 'Identifier' && Object.hasOwn(READING_METHODS, node.callee.name);
    if (isOnItem && ancestors.some((one) => methodCalled(one) === FILTER))
      wrap(node, `${ITEM}.`, '');
  });
  return [...openings, ...others];
}
