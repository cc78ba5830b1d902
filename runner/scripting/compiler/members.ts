import { simpleName } from '../java/exceptions.js';
import { invokerOf, VALUE_METHODS } from '../java/invoke.js';
import { hasStatic } from '../java/library.js';
import { DOUBLE_FUNCTION_NAMES } from '../java/math.js';
import { formatText, narrowWhole } from '../java/printf.js';
import { compileExpression } from './expressions.js';
import { load } from './runtime.js';
import { childOf, lastOf, mistake, refusal, type Node } from './syntax.js';
import { promoted, RESULT_TYPES, STRING, unboxed, type Compiled, type JavaType } from './types.js';
import type { Callable, Scope } from './unit.js';

/** Fields are kept apart from methods, which may have the same names. */
export const fieldKey = (name: string): string => `$${name}`;

/** The dotted name that a node is, unless it starts with a variable. */
function writtenName(node: Node, scope: Scope): string | undefined {
  if (node.kind === 'Identifier') return scope.findVariable(node.text) ? undefined : node.text;
  const start = node.kind === 'FieldAccess' ? writtenName(node.children[0], scope) : undefined;
  return start && `${start}.${lastOf(node).text}`;
}

/** The class that stands before a dot, if one does. */
function classBefore(node: Node, scope: Scope): string | undefined {
  const written = writtenName(node, scope);
  if (written === undefined) return undefined;
  const found = scope.findClass(written);
  if (found !== undefined || scope.findImported(written)) return found;
  const parts = written.split('.');
  const end = parts.findIndex((part) => /^[A-Z]/.test(part)) + 1;
  const outermost = parts.slice(0, end).join('.');
  const mayBeField = scope.guessesVariables && parts.length === 1;
  if (end > 0 && !mayBeField && !scope.findClass(outermost))
    throw scope.missingClass(node, outermost);
  return undefined;
}

function staticOf(className: string, member: Node, scope: Scope): unknown {
  const known = scope.unit.library.get(className);
  if (!known || !hasStatic(known, member.text))
    throw refusal(member, `${className}.${member.text}`);
  return known.statics?.[member.text];
}

export function compileName(node: Node, scope: Scope): Compiled {
  const variable = scope.findVariable(node.text);
  if (variable) return variable;
  const imported = scope.findImported(node.text);
  if (imported) return { code: scope.unit.refer(imported.statics?.[node.text]) };
  if (scope.guessesVariables) return { code: 'unknown' };
  throw mistake(node, `there is no variable or field named ${node.text}`);
}

/** An object and the key of one of its fields. */
export function compileFieldPlace(
  node: Node,
  scope: Scope,
): { container: string; key: string; type?: JavaType } {
  const { unit } = scope;
  const [owner, { text: name }] = [node.children[0], lastOf(node)];
  const holder = unit.userClasses.get(classBefore(owner, scope) ?? '')?.holder;
  const container = holder ?? compileExpression(owner, scope).code;
  if (!unit.fieldTypes.has(name) && name !== 'length')
    throw refusal(node, `the Java field ${name}`);
  const key = unit.fieldTypes.has(name) ? fieldKey(name) : name;
  return { container, key: JSON.stringify(key), type: unit.fieldTypes.get(name) ?? 'int' };
}

export function compileFieldAccess(node: Node, scope: Scope): Compiled {
  const { unit } = scope;
  const className = classBefore(node.children[0], scope);
  if (className !== undefined && !unit.userClasses.has(className)) {
    const value = staticOf(className, lastOf(node), scope);
    return {
      code: unit.refer(value),
      type: /_VALUE$/.test(node.text) ? unboxed(className) : undefined,
    };
  }
  if (lastOf(node).text === 'length' && className === undefined) {
    const array = compileExpression(node.children[0], scope);
    if (!unit.userClasses.has(array.type ?? ''))
      return { code: unit.call(load, array.code, '"length"'), type: 'int' };
  }
  const { container, key, type } = compileFieldPlace(node, scope);
  return { code: unit.call(load, container, key), type };
}

export function compileArguments(node: Node, scope: Scope): Compiled[] {
  return (childOf(node, 'ArgumentList')?.children ?? []).map((one) =>
    compileExpression(one, scope),
  );
}

function staticResult(className: string, name: string, args: Compiled[]): JavaType | undefined {
  if (name === 'valueOf') return className;
  if (simpleName(className) !== 'Math') return RESULT_TYPES.get(name);
  if (DOUBLE_FUNCTION_NAMES.includes(name)) return 'double';
  const type = promoted(...args.map((one) => one.type));
  return name === 'round' && type ? ({ double: 'long' }[type] ?? 'int') : type;
}

/** Bytes and shorts are held as ints, so only their declared type tells their width. */
function formatArgument({ code, type }: Compiled, { unit }: Scope): string {
  const bits = { byte: '8', short: '16' }[unboxed(type)];
  return bits ? unit.call(narrowWhole, code, bits) : code;
}

function callOwn(
  node: Node,
  name: string,
  { owner, type, waits }: Callable,
  args: string,
  scope: Scope,
): Compiled {
  if (waits && !scope.method?.waits)
    throw refusal(node, `calling ${name} from a constructor, an initialiser or an inner class`);
  const call = `${owner}.${name}(${args})`;
  return { code: waits ? `(yield* ${call})` : call, type };
}

export function compileCall(node: Node, scope: Scope): Compiled {
  const { unit } = scope;
  const member = childOf(node, 'MethodName')!;
  const args = compileArguments(node, scope);
  const codes = args.map((one) => one.code);
  const target = node.children[0];

  // `parent` is the step behind a user's class, and has each of its methods a second time.
  const isInherited =
    target.kind === 'super' ||
    (target.text === 'parent' && scope.findVariable('parent')?.type === 'step');
  const name = isInherited ? member.text.replace(/Impl$/, '') : member.text;
  if (target === member || target.kind === 'this' || isInherited) {
    const own = scope.findMethod(isInherited ? `super.${name}` : name);
    if (own) return callOwn(node, name, own, codes.join(), scope);
    const imported = scope.findImported(name);
    if (!imported) throw refusal(member, `the method ${name}`);
    return { code: unit.call(imported.statics?.[name], ...codes) };
  }

  const className = classBefore(target, scope);
  const holder = unit.userClasses.get(className ?? '')?.holder;
  if (className !== undefined && holder === undefined) {
    const method = staticOf(className, member, scope);
    const given = method === formatText ? args.map((one) => formatArgument(one, scope)) : codes;
    const code = unit.call(method, ...given);
    return { code, type: staticResult(className, name, args) };
  }
  const receiver = holder ? { code: holder } : compileExpression(target, scope);
  const exists =
    receiver.type === STRING ? name in VALUE_METHODS.string : unit.methodNames.has(name);
  if (!exists || unit.waitingNames.has(name))
    throw refusal(member, `the method ${name}${exists ? ', on another object,' : ''}`);
  return {
    code: unit.call(invokerOf(name), receiver.code, ...codes),
    type: unit.resultTypes.get(name),
  };
}
