import type { AnyNode } from 'acorn';
import { SamovarError, unsupported } from '../../errors.js';
import type { ScriptHost } from '../host.js';
import { createLibrary, hasStatic, type Library } from '../java/library.js';
import { checkMethods, type HostObjects } from './check-methods.js';
import { outlineOf, visit, type Outline } from './outline.js';
import { parseScript } from './parse.js';
import { placeIn, type ParsedScript, type Script } from './script.js';
import { PACKAGE_ROOTS } from './realm.js';

/** Globals of Rhino and Kettle that are not built. */
const UNBUILT_GLOBALS = new Map([
  ['QName', "E4X's QName"],
  ['JavaAdapter', 'JavaAdapter'],
  ['JavaImporter', 'JavaImporter'],
  ['sendMail', 'the function sendMail'],
]);

const isClassName = (name: string) => /^[A-Z]/.test(name);

/** Refuses the Java classes and the functions that scripts name and that are not built. */
export function checkScripts(
  scripts: readonly Script[],
  host: ScriptHost,
  objects: HostObjects,
): ParsedScript[] {
  const parsed = scripts.flatMap(parseUnlessMalformed);
  const outline = outlineOf(parsed);
  const library = createLibrary(host);
  const imported: string[] = [];
  for (const script of parsed) {
    visit(script, (node, ancestors) => {
      const parent = ancestors.at(-1);
      const path = parent?.type === 'MemberExpression' && pathOf(parent) ? undefined : pathOf(node);
      if (!path || outline.assigned.has(path[0])) return;
      const isImport =
        parent?.type === 'CallExpression' && pathOf(parent.callee)?.[0] === 'importPackage';
      if (isImport && path[0] !== 'importPackage') imported.push(withoutRoot(path).join('.'));
      const isCalled = parent !== undefined && 'callee' in parent && parent.callee === node;
      const missing =
        (isCalled && UNBUILT_GLOBALS.get(path[0])) ||
        missingInPath(path, library) ||
        (parent?.type === 'NewExpression' &&
          isCalled &&
          missingImport(path, imported, library, outline));
      if (!missing) return;
      throw unsupported(
        `${placeIn(script.name, node.loc?.start.line)}: ${missing} is not supported`,
      );
    });
  }
  checkMethods(parsed, outline, library, objects);
  return parsed;
}

/** As in Kettle, a syntax error fails the run that reaches it. */
function parseUnlessMalformed(script: Script): ParsedScript[] {
  try {
    return [parseScript(script)];
  } catch (error) {
    if (error instanceof SamovarError && error.code === 'Failed') return [];
    throw error;
  }
}

/** The names in `a.b.c`. */
function pathOf(node: AnyNode): string[] | undefined {
  if (node.type === 'Identifier') return [node.name];
  if (node.type !== 'MemberExpression' || node.computed) return undefined;
  const start = pathOf(node.object);
  return start && [...start, ...(pathOf(node.property) ?? [])];
}

const withoutRoot = (path: string[]) => (path[0] === 'Packages' ? path.slice(1) : path);

function missingInPath(path: string[], library: Library): string | undefined {
  const parts = withoutRoot(path);
  const end = parts.findIndex(isClassName) + 1;
  // A field may well be called `org` or `net`, so a class needs a package of two parts at least.
  if (end === 0 || (path[0] !== 'Packages' && (end < 3 || !PACKAGE_ROOTS.includes(path[0])))) {
    return undefined;
  }
  const name = parts.slice(0, end).join('.');
  const [known, member] = [library.get(name), parts.at(end)];
  if (!known) return `the Java class ${name}`;
  const exists =
    member === undefined || hasStatic(known, member) || library.has(`${name}.${member}`);
  return exists ? undefined : `${name}.${member}`;
}

function missingImport(path: string[], imported: string[], library: Library, outline: Outline) {
  const [name] = path;
  if (imported.length === 0 || outline.isDynamic || !isClassName(name) || path.length > 1)
    return undefined;
  const exists = name in globalThis || imported.some((from) => library.has(`${from}.${name}`));
  return exists ? undefined : `the Java class ${name} (from ${imported.join(' or ')})`;
}
