import type { AnyNode } from 'acorn';
import { unsupported } from '../../errors.js';
import type { Constructor } from '../java/class.js';
import { methodNamesIn, type Library } from '../java/library.js';
import { namesIn, visit, type Outline } from './outline.js';
import { PACKAGE_ROOTS } from './realm.js';
import { placeIn, type ParsedScript } from './script.js';

/** The globals that hold Java objects, and the classes of all that can be reached from them. */
export interface HostObjects {
  names: readonly string[];
  types: readonly Constructor[];
}

/** What a Java method gives may be a string, an array or a number, with JavaScript's methods. */
const isBuiltIn = (method: string) =>
  [String, Array, Number].some(({ prototype }) => method in prototype);

/** The name that starts a chain such as `a.b().c`. */
function startOf(node: AnyNode): string {
  if (node.type === 'CallExpression') return startOf(node.callee);
  if (node.type === 'MemberExpression') return startOf(node.object);
  return node.type === 'Identifier' ? node.name : '';
}

function constructsJava(node: AnyNode): boolean {
  return (
    node.type === 'NewExpression' && ['Packages', ...PACKAGE_ROOTS].includes(startOf(node.callee))
  );
}

/** The variables that are given nothing but `new java.…`. */
function javaVariablesIn(scripts: readonly ParsedScript[]): string[] {
  const [java, other] = [new Set<string>(), new Set<string>()];
  function note(target: AnyNode, value?: AnyNode): void {
    for (const name of namesIn(target)) (value && constructsJava(value) ? java : other).add(name);
  }
  for (const script of scripts) {
    visit(script, (node) => {
      if (node.type === 'VariableDeclarator') note(node.id, node.init ?? undefined);
      if (node.type === 'AssignmentExpression') note(node.left, node.right);
      if ('params' in node) node.params.forEach((parameter) => note(parameter));
    });
  }
  return [...java].filter((name) => !other.has(name));
}

/** A script's own `catch` would hide a missing Java method, so it is looked for before the run. */
export function checkMethods(
  scripts: readonly ParsedScript[],
  outline: Outline,
  library: Library,
  objects: HostObjects,
): void {
  const methods = methodNamesIn(library, objects.types);
  const variables = javaVariablesIn(scripts);
  const globals = objects.names.filter((name) => !outline.assigned.has(name));
  const isJava = (node: AnyNode) =>
    globals.includes(startOf(node)) ||
    constructsJava(node) ||
    (node.type === 'Identifier' && variables.includes(node.name));

  for (const script of scripts) {
    visit(script, (node) => {
      if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return;
      const { computed, property, object } = node.callee;
      if (computed || property.type !== 'Identifier' || !isJava(object)) return;
      if (methods.has(property.name) || isBuiltIn(property.name)) return;
      const place = placeIn(script.name, property.loc?.start.line);
      throw unsupported(`${place}: the method ${property.name} is not supported`);
    });
  }
}
