import { negate, OPERATORS, type Operator } from '../java/operators.js';
import { CASTS } from '../java/boxes.js';
import { textOf } from '../java/values.js';
import { compileAnonymousClass } from './classes.js';
import { LITERALS } from './literals.js';
import {
  compileArguments,
  compileCall,
  compileFieldAccess,
  compileFieldPlace,
  compileName,
} from './members.js';
import { castTo, load, newArray, store, update } from './runtime.js';
import {
  childOf,
  childrenOf,
  lastOf,
  mistake,
  refusal,
  refusalOfSyntax,
  type Node,
} from './syntax.js';
import { blankOf, typeTest } from './type-tests.js';
import { elementOf, promoted, STRING, type Compiled, type JavaType } from './types.js';
import type { Scope } from './unit.js';

type Compiler = (node: Node, scope: Scope) => Compiled;

const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];
const concatenate: Operator = (a, b) => textOf(a) + textOf(b);

export function compileExpression(node: Node, scope: Scope): Compiled {
  const compile = LITERALS[node.kind] ?? EXPRESSIONS[node.kind];
  if (!compile) throw refusalOfSyntax(node);
  return compile(node, scope);
}

/** An expression or an array's `{…}`, as a value of the type. */
export function compileAs(node: Node, type: JavaType | undefined, scope: Scope): string {
  if (node.kind !== 'ArrayInitializer')
    return scope.unit.convert(compileExpression(node, scope), type);
  const elements = node.children.map((one) => compileAs(one, elementOf(type), scope)).join();
  return type === 'byte[]' ? `Int8Array.of(${elements})` : `[${elements}]`;
}

function operatorFor(symbol: string, ...types: (JavaType | undefined)[]): Operator {
  return symbol === '+' && types.includes(STRING) ? concatenate : OPERATORS[symbol];
}

const binary: Compiler = (node, scope) => {
  const symbol = node.children
    .slice(1, -1)
    .map((one) => one.text)
    .join('');
  const sides = [node.children[0], lastOf(node)];
  if (symbol === '&&' || symbol === '||') {
    return {
      code: `(${sides.map((side) => compileAs(side, 'boolean', scope)).join(symbol)})`,
      type: 'boolean',
    };
  }
  const [left, right] = sides.map((side) => compileExpression(side, scope));
  const operate = operatorFor(symbol, left.type, right.type);
  const code = scope.unit.call(operate, left.code, right.code);
  if (COMPARISONS.includes(symbol)) return { code, type: 'boolean' };
  if (operate === concatenate) return { code, type: STRING };
  return {
    code,
    type: /^(<<|>>)/.test(symbol) ? promoted(left.type) : promoted(left.type, right.type),
  };
};

const unary: Compiler = ({ children: [{ text: symbol }, node] }, scope) => {
  const { unit } = scope;
  if (symbol === '!') return { code: `!${compileAs(node, 'boolean', scope)}`, type: 'boolean' };
  const operand = compileExpression(node, scope);
  const type = promoted(operand.type);
  if (symbol === '-') return { code: unit.call(negate, operand.code), type };
  return {
    code: unit.call(
      OPERATORS[symbol === '~' ? '^' : '*'],
      operand.code,
      symbol === '~' ? '-1' : '1',
    ),
    type,
  };
};

const ternary: Compiler = (node, scope) => {
  const branches = [node.children[2], lastOf(node)].map((one) => compileExpression(one, scope));
  const [first, second] = branches.map(({ type }) => type);
  const hasLiteral = [node.children[2], lastOf(node)].some(({ kind }) => kind === 'IntegerLiteral');
  const staysChar =
    hasLiteral && [first, second].includes('char') && promoted(first, second) === 'int';
  const wider = staysChar ? 'char' : promoted(first, second);
  const common = first === second ? undefined : wider;
  const [yes, no] = branches.map((branch) => scope.unit.convert(branch, common));
  const code = `(${compileAs(node.children[0], 'boolean', scope)} ? ${yes} : ${no})`;
  const isText = branches.every((branch) => branch.type === STRING || branch.code === 'null');
  return { code, type: isText ? STRING : first === second ? first : common };
};

const cast: Compiler = (node, scope) => {
  const { unit } = scope;
  const type = scope.typeOf(node.children[0]);
  const code = compileAs(lastOf(node), type, scope);
  const test = type in CASTS ? undefined : typeTest(type, unit);
  return { code: test ? unit.call(castTo, code, JSON.stringify(type), test) : code, type };
};

const instanceOf: Compiler = (node, scope) => {
  const test = typeTest(scope.typeOf(lastOf(node)), scope.unit);
  if (!test) throw refusal(node, 'instanceof with an interface');
  return { code: `${test}(${compileExpression(node.children[0], scope).code})`, type: 'boolean' };
};

/** What can be assigned: a variable, or a key in a container. */
type Place = Compiled | { container: string; key: string; type?: JavaType };

function compilePlace(node: Node, scope: Scope): Place {
  if (node.kind === 'Identifier') return compileName(node, scope);
  if (node.kind === 'FieldAccess') return compileFieldPlace(node, scope);
  if (node.kind === 'ParenthesizedExpression') return compilePlace(node.children[0], scope);
  if (node.kind !== 'ArrayAccess') throw mistake(node, `${node.text} cannot be assigned`);
  const [array, index] = node.children.map((one) => compileExpression(one, scope));
  return { container: array.code, key: index.code, type: elementOf(array.type) };
}

/** `place += operand` and the like. */
function compileChange(
  target: Node,
  symbol: string,
  operand: Compiled,
  givesOld: boolean,
  scope: Scope,
): Compiled {
  const { unit } = scope;
  const place = compilePlace(target, scope);
  const { type } = place;
  const operator = operatorFor(symbol, type, operand.type);
  const narrow =
    type !== undefined && type in CASTS ? CASTS[type as keyof typeof CASTS] : undefined;
  const operate: Operator = narrow ? (a, b) => narrow(operator(a, b)) : operator;
  if ('container' in place) {
    const both = unit.call(update, place.container, place.key, unit.refer(operate), operand.code);
    return { code: `${both}[${givesOld ? 0 : 1}]`, type };
  }
  const change = `(${place.code} = ${unit.call(operate, place.code, operand.code)})`;
  return { code: givesOld ? `[${place.code}, ${change}][0]` : change, type };
}

const assignment: Compiler = ({ children: [target, { text: symbol }, source] }, scope) => {
  if (symbol !== '=')
    return compileChange(
      target,
      symbol.slice(0, -1),
      compileExpression(source, scope),
      false,
      scope,
    );
  const place = compilePlace(target, scope);
  const value = compileAs(source, place.type, scope);
  const code =
    'container' in place
      ? scope.unit.call(store, place.container, place.key, value)
      : `(${place.code} = ${value})`;
  return { code, type: place.type };
};

const increment: Compiler = ({ children: [first, second] }, scope) => {
  const [symbol, target] = first.kind === 'UpdateOp' ? [first, second] : [second, first];
  return compileChange(target, symbol.text[0], { code: '1', type: 'int' }, target === first, scope);
};

const arrayCreation: Compiler = (node, scope) => {
  const { unit } = scope;
  const type = scope.typeOf(node.children[1], node);
  const elements = childOf(node, 'ArrayInitializer');
  if (elements) return { code: compileAs(elements, type, scope), type };
  const sizes = childrenOf(node, 'Dimension').flatMap((dimension) => dimension.children);
  const innermost = type.slice(0, -2 * sizes.length);
  const codes = sizes.map((size) => compileExpression(size, scope).code);
  return {
    code: unit.call(newArray, blankOf(innermost, unit), String(innermost === 'byte'), ...codes),
    type,
  };
};

const creation: Compiler = (node, scope) => {
  const { unit } = scope;
  if (node.children[0].kind !== 'new') throw refusalOfSyntax(node);
  const type = scope.typeOf(node.children[1]);
  const body = childOf(node, 'ClassBody');
  if (body && type !== 'java.lang.Object' && typeTest(type, unit))
    throw refusal(node, `extending ${type}`);
  if (body) return { code: compileAnonymousClass(body, scope) };
  const args = compileArguments(node, scope).map((one) => one.code);
  const holder = unit.userClasses.get(type)?.holder;
  if (holder) return { code: `${holder}.new(${args.join()})`, type };
  const create = unit.library.get(type)?.create;
  if (!create) throw refusal(node, `constructing a ${type}`);
  return { code: unit.call(create, ...args), type };
};

const EXPRESSIONS: Partial<Record<string, Compiler>> = {
  Identifier: (node, scope) => compileName(node, scope),
  FieldAccess: (node, scope) => compileFieldAccess(node, scope),
  MethodInvocation: (node, scope) => compileCall(node, scope),
  ParenthesizedExpression: (node, scope) => compileExpression(node.children[0], scope),
  BinaryExpression: binary,
  UnaryExpression: unary,
  TernaryExpression: ternary,
  CastExpression: cast,
  InstanceofExpression: instanceOf,
  AssignmentExpression: assignment,
  UpdateExpression: increment,
  ArrayCreationExpression: arrayCreation,
  ObjectCreationExpression: creation,
  ArrayAccess(node, scope) {
    const [array, index] = node.children.map((one) => compileExpression(one, scope));
    return { code: scope.unit.call(load, array.code, index.code), type: elementOf(array.type) };
  },
  this(node, { self }) {
    if (!self) throw mistake(node, 'there is no "this" here');
    return { code: self };
  },
};
