import { fieldKey } from './members.js';
import { overload } from './runtime.js';
import { compileBlock, compileInitialValue, typeNodeOf } from './statements.js';
import {
  childOf,
  childrenOf,
  descendantsOf,
  lastOf,
  nameOf,
  refusal,
  refusalOfSyntax,
  type Node,
} from './syntax.js';
import { blankOf, fitOf } from './type-tests.js';
import type { Scope, Unit } from './unit.js';

// An instance is an object that a function fills with fields and with closures for its methods, so
// that an inner class sees the outer one's members as JavaScript's scopes have it.

const TYPE_KINDS = ['ClassDeclaration', 'InterfaceDeclaration'];
const MEMBER_KINDS = [
  ...TYPE_KINDS,
  'FieldDeclaration',
  'MethodDeclaration',
  'ConstructorDeclaration',
  'Block',
  'StaticInitializer',
  ';',
];

const isStatic = (member: Node) =>
  member.kind === 'StaticInitializer' ||
  /\bstatic\b/.test(childOf(member, 'Modifiers')?.text ?? '');

const ofKind = (members: readonly Node[], kind: string) =>
  members.filter((one) => one.kind === kind);

/** Makes the classes, methods and fields anywhere in a source known, before any is compiled. */
export function register(name: string, scope: Scope, root: Node): void {
  const { unit } = scope;
  const addClass = (own: string, isInterface: boolean) =>
    unit.userClasses.set(own, { holder: unit.newName(own), isInterface });
  addClass(name, false);
  for (const node of descendantsOf(root)) {
    if (TYPE_KINDS.includes(node.kind))
      addClass(nameOf(node), node.kind === 'InterfaceDeclaration');
    if (node.kind !== 'MethodDeclaration') continue;
    unit.methodNames.add(nameOf(node));
    unit.resultTypes.delete(nameOf(node));
  }
}

/** Like `register`, for what needs every class to be known. */
export function registerFields(scope: Scope, root: Node): void {
  const { fieldTypes } = scope.unit;
  for (const field of ofKind(descendantsOf(root), 'FieldDeclaration')) {
    for (const declarator of childrenOf(field, 'VariableDeclarator')) {
      const [name, type] = [nameOf(declarator), scope.typeOf(typeNodeOf(field), declarator)];
      fieldTypes.set(name, (fieldTypes.get(name) ?? type) === type ? type : 'java.lang.Object');
    }
  }
}

/** Adds the methods that call a waiting one, directly or not, to those that wait. */
export function findWaitingMethods(members: readonly Node[], { waitingNames }: Unit): void {
  const callsWaiting = (method: Node) =>
    ofKind(descendantsOf(method), 'MethodName').some(({ text }) =>
      waitingNames.has(text.replace(/Impl$/, '')),
    );
  for (let known = -1; known < waitingNames.size;) {
    known = waitingNames.size;
    for (const method of ofKind(members, 'MethodDeclaration').filter(callsWaiting))
      waitingNames.add(nameOf(method));
  }
}

function compileFunction(node: Node, outer: Scope, waits: boolean) {
  const scope = outer.inner();
  const isConstructor = node.kind === 'ConstructorDeclaration';
  scope.method = { waits, type: isConstructor ? undefined : scope.typeOf(typeNodeOf(node), node) };
  const parameters = childOf(node, 'FormalParameters')!.children.map((parameter) => {
    if (parameter.kind !== 'FormalParameter')
      throw refusal(parameter, 'a variable number of arguments');
    const type = scope.typeOf(typeNodeOf(parameter), parameter);
    return { type, code: scope.declare(nameOf(parameter), type) };
  });
  const conversions = parameters.map(
    ({ code, type }) => `${code} = ${scope.unit.convert({ code }, type)};`,
  );
  const head = `function${waits ? '*' : ''} (${parameters.map(({ code }) => code).join()})`;
  const fits = parameters.map(({ type }) => fitOf(type, scope.unit));
  return {
    fits,
    code: `${head} { ${conversions.join(' ')} ${compileBlock(lastOf(node), scope)} }`,
  };
}

function compileOverloads(nodes: Node[], scope: Scope, waits = false): string {
  const { unit } = scope;
  const forms = nodes.map((node) => compileFunction(node, scope, waits));
  if (forms.length === 1) return forms[0].code;
  return unit.call(overload, ...forms.map(({ fits, code }) => `[${unit.refer(fits)}, ${code}]`));
}

function declareMembers(
  members: readonly Node[],
  owner: string,
  scope: Scope,
  mayWait: boolean,
): string[] {
  const unknown = members.find(({ kind }) => !MEMBER_KINDS.includes(kind));
  if (unknown) throw refusalOfSyntax(unknown);
  for (const method of ofKind(members, 'MethodDeclaration')) {
    const name = nameOf(method);
    const type = scope.typeOf(typeNodeOf(method), method);
    const isAmbiguous = (scope.methods.get(name) ?? { type }).type !== type;
    const waits = mayWait && scope.unit.waitingNames.has(name);
    scope.methods.set(name, { owner, waits, type: isAmbiguous ? undefined : type });
  }
  return ofKind(members, 'FieldDeclaration').flatMap((field) =>
    childrenOf(field, 'VariableDeclarator').map((declarator) => {
      const type = scope.typeOf(typeNodeOf(field), declarator);
      const code = `${owner}.${fieldKey(nameOf(declarator))}`;
      scope.variables.set(nameOf(declarator), { code, type });
      return `${code} = ${blankOf(type, scope.unit)};`;
    }),
  );
}

function compileInitialiser(member: Node, scope: Scope): string[] {
  if (member.kind === 'Block') return [compileBlock(member, scope)];
  if (member.kind === 'StaticInitializer') return [compileBlock(lastOf(member), scope)];
  return childrenOf(member, 'VariableDeclarator').map((declarator) => {
    const { code, type } = scope.findVariable(nameOf(declarator))!;
    return `${code} = ${compileInitialValue(declarator, type!, scope)};`;
  });
}

/**
 * Statements that give `owner` its members. `beforeInitialisers` is compiled once they are all in
 * scope, and runs before the fields get their values.
 */
export function compileMembers(
  members: readonly Node[],
  owner: string,
  scope: Scope,
  options: { mayWait?: boolean; beforeInitialisers?: () => string } = {},
): string {
  scope.method = undefined;
  const blanks = declareMembers(members, owner, scope, options.mayWait ?? false);
  const bodies = ofKind(members, 'MethodDeclaration').filter(
    (method) => lastOf(method).kind === 'Block',
  );
  const methods = [...new Set(bodies.map(nameOf))].map((name) => {
    const forms = bodies.filter((method) => nameOf(method) === name);
    return `${owner}.${name} = ${compileOverloads(forms, scope, scope.findMethod(name)?.waits)};`;
  });
  const classes = ofKind(members, 'ClassDeclaration').map((node) => {
    if (childOf(node, 'Superclass')) throw refusal(node, 'extending a class');
    return compileClass(nameOf(node), lastOf(node).children, scope);
  });
  const initialisers = members.flatMap((member) => compileInitialiser(member, scope));
  return [
    ...blanks,
    ...methods,
    ...classes,
    options.beforeInitialisers?.() ?? '',
    ...initialisers,
  ].join('\n');
}

function compileFactory(members: readonly Node[], prototype: string, outer: Scope): string {
  const scope = outer.inner();
  const self = (scope.self = scope.unit.newName('self'));
  const body = compileMembers(members, self, scope);
  const constructors = ofKind(members, 'ConstructorDeclaration');
  const construct =
    constructors.length > 0 ? `(${compileOverloads(constructors, scope)})(...args);` : '';
  return `((...args) => { const ${self} = Object.create(${prototype});\n${body}\n${construct} return ${self}; })`;
}

/** Statements that set up a class's static members and its `new`. */
export function compileClass(name: string, members: readonly Node[], outer: Scope): string {
  const { holder } = outer.unit.userClasses.get(name)!;
  const scope = outer.inner();
  const isShared = (member: Node) => isStatic(member) || TYPE_KINDS.includes(member.kind);
  const instance = members.filter((member) => !isShared(member));
  const beforeInitialisers = () => `${holder}.new = ${compileFactory(instance, holder, scope)};`;
  return compileMembers(members.filter(isShared), holder, scope, { beforeInitialisers });
}

export function compileAnonymousClass(body: Node, scope: Scope): string {
  return `${compileFactory(body.children, 'Object.prototype', scope)}()`;
}
