import type { AnyNode, CallExpression } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { unsupported } from '../../errors.js';
import { applyEdits, placeIn, type ParsedScript, type TextEdit } from './script.js';

/** Using one of these, a script may reach variables that its text does not name. */
const DYNAMIC_NAMES = ['eval', 'Function', 'LoadScriptFile', 'LoadScriptFromTab'];

/** The names in the scripts of one step. */
export interface Outline {
  /** Every identifier that is read or written. */
  used: Set<string>;
  /** Variables and functions declared at the top level. */
  declared: Set<string>;
  /** Names that something assigns or declares, at any depth. */
  assigned: Set<string>;
  properties: Set<string>;
  isDynamic: boolean;
}

export type Visitor = (node: AnyNode, ancestors: AnyNode[]) => void;

/** Visits children before their parent. `ancestors` ends with the node's parent. */
export function visit({ tree }: ParsedScript, visitor: Visitor): void {
  fullAncestor(tree, (node, _, path) => visitor(node, path.slice(0, -1)));
}

const isFunction = (node: AnyNode) => node.type.includes('Function');

export function outlineOf(scripts: readonly ParsedScript[]): Outline {
  const [used, declared, assigned, properties] = [0, 1, 2, 3].map(() => new Set<string>());
  let usesGlobalThis = false;
  const note: Visitor = (node, ancestors) => {
    const atTop = !ancestors.some(isFunction);
    if (node.type === 'Identifier') used.add(node.name);
    if (node.type === 'ThisExpression' && atTop) usesGlobalThis = true;
    if (node.type === 'MemberExpression' && node.property.type === 'Identifier') {
      properties.add(node.property.name);
    }
    const isDeclaration = node.type === 'VariableDeclarator' || node.type === 'FunctionDeclaration';
    for (const name of targetsOf(node).flatMap(namesIn)) {
      assigned.add(name);
      used.add(name);
      if (isDeclaration && atTop) declared.add(name);
    }
  };
  for (const script of scripts) visit(script, note);
  const isDynamic = usesGlobalThis || DYNAMIC_NAMES.some((name) => used.has(name));
  return { used, declared, assigned, properties, isDynamic };
}

function targetsOf(node: AnyNode): (AnyNode | null | undefined)[] {
  if (node.type === 'VariableDeclarator' || node.type === 'FunctionDeclaration') return [node.id];
  if (node.type === 'AssignmentExpression') return node.operator === '=' ? [node.left] : [];
  return node.type === 'ForInStatement' || node.type === 'ForOfStatement' ? [node.left] : [];
}

export function namesIn(pattern: AnyNode | null | undefined): string[] {
  if (pattern?.type === 'Identifier') return [pattern.name];
  if (pattern?.type === 'ArrayPattern') return pattern.elements.flatMap(namesIn);
  if (pattern?.type === 'ObjectPattern') return pattern.properties.flatMap(namesIn);
  return pattern?.type === 'Property' ? namesIn(pattern.value) : [];
}

/** `waiting` and the script's functions that call them, directly or not. */
export function functionsThatWait(
  scripts: readonly ParsedScript[],
  waiting: string[],
): Set<string> {
  const names = new Set(waiting);
  for (let known = 0; known < names.size;) {
    known = names.size;
    for (const script of scripts) {
      visit(script, (node, ancestors) => {
        const depth = ancestors.findLastIndex(isFunction);
        if (depth < 0 || !isCallOf(node, names)) return;
        const owner = nameOfFunction(ancestors[depth], ancestors[depth - 1]);
        if (owner !== undefined) return void names.add(owner);
        const place = placeIn(script.name, node.loc?.start.line);
        const callee = namesIn(node.callee)[0];
        throw unsupported(`${place}: ${callee} is not supported inside a callback or a method`);
      });
    }
  }
  return names;
}

function isCallOf(node: AnyNode, names: ReadonlySet<string>): node is CallExpression {
  return node.type === 'CallExpression' && namesIn(node.callee).some((name) => names.has(name));
}

function nameOfFunction(node: AnyNode, parent: AnyNode): string | undefined {
  return targetsOf(node.type === 'FunctionDeclaration' ? node : parent).flatMap(namesIn)[0];
}

/**
 * The script as the body of a function whose top-level variables live outside it, and so keep
 * their values from one call to the next. Lines keep their numbers.
 */
export function functionBodyOf(script: ParsedScript, waiting: ReadonlySet<string>): string {
  const edits: TextEdit[] = [];
  const hoisted: string[] = [];
  const replace = (start: number, length: number, text: string) =>
    edits.push({ start, end: start + length, text });

  visit(script, (node, ancestors) => {
    const parent = ancestors[ancestors.length - 1];
    const atTop = !ancestors.some(isFunction);
    if (isFunction(node) && waiting.has(nameOfFunction(node, parent) ?? '')) {
      replace(node.start, 0, 'async ');
    }
    if (isCallOf(node, waiting)) {
      // A bare statement gets no parentheses, which would join it to an unterminated line above.
      const isBare = parent.type === 'ExpressionStatement';
      replace(node.start, 0, isBare ? 'await ' : '(await ');
      replace(node.end, 0, isBare ? '' : ')');
    }
    if (!atTop) return;
    if (isCallOf(node, new Set(['eval']))) replace(node.start, 'eval'.length, 'globalThis.eval');
    if (node.type === 'VariableDeclaration' && (node.kind !== 'let' || parent.type === 'Program')) {
      const inLoopHead = 'left' in parent || ('init' in parent && parent.init === node);
      replace(node.start, node.kind.length, inLoopHead ? '' : 'void 0,');
    }
    if (node.type === 'FunctionDeclaration' && node.id) {
      const assignment = `${node.id.name} = ${node.id.name}__declared;`;
      replace(node.id.end, 0, '__declared');
      if (parent.type === 'Program') hoisted.push(assignment);
      else replace(node.end, 0, assignment);
    }
  });
  return hoisted.join('') + applyEdits(script.text, edits);
}
