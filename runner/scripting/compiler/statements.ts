import { asJavaException } from '../java/exceptions.js';
import { present } from '../java/values.js';
import { compileAs, compileExpression } from './expressions.js';
import { elementsOf, switchKey } from './runtime.js';
import { childOf, childrenOf, lastOf, nameOf, refusalOfSyntax, type Node } from './syntax.js';
import { blankOf, typeTest } from './type-tests.js';
import type { JavaType } from './types.js';
import type { Scope } from './unit.js';

type Compiler = (node: Node, scope: Scope) => string;

/** The variable in which running code notes its place, for errors. */
export const PLACE = 'place';

function compileStatement(node: Node, scope: Scope): string {
  const compile = STATEMENTS[node.kind];
  if (!compile) throw refusalOfSyntax(node);
  return compile(node, scope);
}

function compileAll(nodes: readonly Node[], scope: Scope): string {
  const noted = (node: Node) =>
    `${PLACE} = ${JSON.stringify(node.place)}; ${compileStatement(node, scope)}`;
  return nodes.map(noted).join('\n');
}

export const compileBlock: Compiler = (node, scope) =>
  `{\n${compileAll(node.children, scope.inner())}\n}`;

const nested: Compiler = (node, scope) => `{ ${compileAll([node], scope.inner())} }`;
const condition: Compiler = (node, scope) => compileAs(node, 'boolean', scope);
const plain: Compiler = (node, scope) => compileExpression(node, scope).code;
const label = (node: Node) =>
  childrenOf(node, 'Label')
    .map(({ text }) => `${text}$`)
    .join();

/** The type in a declaration, which follows its modifiers. */
export function typeNodeOf({ children }: Node): Node {
  return children.find(({ kind }) => kind !== 'Modifiers' && kind !== 'TypeParameters')!;
}

export function compileInitialValue(declarator: Node, type: JavaType, scope: Scope): string {
  return childOf(declarator, 'AssignOp')
    ? compileAs(lastOf(declarator), type, scope)
    : blankOf(type, scope.unit);
}

// `var`, since the cases of a Java switch share their declarations.
const declaration: Compiler = (node, scope) => {
  const variables = childrenOf(node, 'VariableDeclarator').map((declarator) => {
    const type = scope.typeOf(typeNodeOf(node), declarator);
    const value = compileInitialValue(declarator, type, scope);
    return `${scope.declare(nameOf(declarator), type)} = ${value}`;
  });
  return `var ${variables.join(', ')};`;
};

const forLoop: Compiler = (node, outer) => {
  const scope = outer.inner();
  const parts: Node[][] = [[]];
  for (const child of node.children[1].children) {
    if (child.kind !== ';') parts[parts.length - 1].push(child);
    if (child.kind === ';' || child.kind === 'LocalVariableDeclaration') parts.push([]);
  }
  const [starts, tests, steps] = parts;
  const declares = starts[0]?.kind === 'LocalVariableDeclaration';
  const expressions = (nodes: Node[]) => nodes.map((one) => plain(one, scope)).join();
  const start = declares ? declaration(starts[0], scope) : `${expressions(starts)};`;
  const test = tests.map((one) => condition(one, scope)).join();
  return `for (${start} ${test}; ${expressions(steps)}) ${nested(lastOf(node), scope)}`;
};

const forEachLoop: Compiler = (node, outer) => {
  const [head, scope, { unit }] = [node.children[1], outer.inner(), outer];
  const elements = unit.call(elementsOf, plain(lastOf(head), outer));
  const type = scope.typeOf(typeNodeOf(head), head);
  const name = scope.declare(nameOf(head), type);
  const converted = unit.convert({ code: name }, type);
  return `for (let ${name} of ${elements}) { ${name} = ${converted}; ${nested(lastOf(node), scope)} }`;
};

const switchStatement: Compiler = (node, outer) => {
  const scope = outer.inner();
  const key = (one: Node) => scope.unit.call(switchKey, plain(one, scope));
  const parts = lastOf(node).children.map((child) => {
    if (child.kind === ':') return '';
    if (child.kind !== 'SwitchLabel') return compileAll([child], scope);
    return child.children.length === 1 ? 'default:' : `case ${key(lastOf(child))}:`;
  });
  return `switch (${key(node.children[1])}) {\n${parts.join('\n')}\n}`;
};

function compileCatch(clause: Node, caught: string, outer: Scope): string {
  const [parameter, scope] = [clause.children[1], outer.inner()];
  const types = childOf(parameter, 'CatchType')!.children.filter((one) => one.text !== '|');
  const tests = types.map((type) => `${typeTest(scope.typeOf(type), scope.unit)}(${caught})`);
  const name = scope.declare(nameOf(parameter));
  return `if (${tests.join(' || ')}) { var ${name} = ${caught}; ${compileBlock(lastOf(clause), scope)} } else `;
}

const tryStatement: Compiler = (node, scope) => {
  const body = compileBlock(node.children[1], scope);
  const caught = scope.unit.newName('caught');
  const handlers = childrenOf(node, 'CatchClause').map((clause) =>
    compileCatch(clause, caught, scope),
  );
  const cleanUp = childrenOf(node, 'FinallyClause').map(
    (clause) => `finally ${compileBlock(lastOf(clause), scope)}`,
  );
  const sorting = `const ${caught} = ${scope.unit.call(asJavaException, 'thrown')};`;
  return `try ${body} catch (thrown) { ${sorting} ${handlers.join('')} throw thrown; } ${cleanUp.join('')}`;
};

const STATEMENTS: Partial<Record<string, Compiler>> = {
  ';': () => ';',
  AssertStatement: () => ';',
  Block: compileBlock,
  SynchronizedStatement: (node, scope) => compileBlock(lastOf(node), scope),
  LocalVariableDeclaration: declaration,
  ExpressionStatement: (node, scope) => `${plain(node.children[0], scope)};`,
  IfStatement({ children: [, test, yes, , no] }, scope) {
    return `if (${condition(test, scope)}) ${nested(yes, scope)}${no ? ` else ${nested(no, scope)}` : ''}`;
  },
  WhileStatement: ({ children: [, test, body] }, scope) =>
    `while (${condition(test, scope)}) ${nested(body, scope)}`,
  DoStatement: ({ children: [, body, , test] }, scope) =>
    `do ${nested(body, scope)} while (${condition(test, scope)});`,
  ForStatement: forLoop,
  EnhancedForStatement: forEachLoop,
  SwitchStatement: switchStatement,
  TryStatement: tryStatement,
  LabeledStatement: (node, scope) => `${label(node)}: ${compileStatement(lastOf(node), scope)}`,
  BreakStatement: (node) => `break ${label(node)};`,
  ContinueStatement: (node) => `continue ${label(node)};`,
  ThrowStatement: (node, scope) =>
    `throw ${scope.unit.call(present, plain(node.children[1], scope))};`,
  ReturnStatement: ({ children: [, value] }, scope) =>
    value.kind === ';' ? 'return;' : `return ${compileAs(value, scope.method?.type, scope)};`,
};
