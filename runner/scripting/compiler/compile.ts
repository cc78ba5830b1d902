import { failed } from '../../errors.js';
import type { ValueType } from '../../values/types.js';
import { methodsOf, type Constructor } from '../java/class.js';
import type { Library } from '../java/library.js';
import {
  compileClass,
  compileMembers,
  findWaitingMethods,
  register,
  registerFields,
} from './classes.js';
import { compileExpression } from './expressions.js';
import { fieldKey } from './members.js';
import { PLACE } from './statements.js';
import { childrenOf, descendantsOf, nameOf, parseJava, type Source } from './syntax.js';
import { STRING, type Compiled, type JavaType } from './types.js';
import { Scope, Unit } from './unit.js';

const FIELD_TYPES: Record<ValueType, JavaType> = {
  None: STRING,
  String: STRING,
  Integer: 'java.lang.Long',
  Number: 'java.lang.Double',
  Boolean: 'java.lang.Boolean',
  BigNumber: 'java.math.BigDecimal',
  Date: 'java.util.Date',
  Timestamp: 'java.sql.Timestamp',
  Binary: 'byte[]',
};

/** Takes a function that gives the Java value of the field at a position. */
export type JavaExpression = (read: (field: number) => unknown) => unknown;

/** With no `fields`, it only checks the expression, and takes any unknown name for a field. */
export function compileJavaExpression(
  { name, text }: Source,
  library: Library,
  fields?: readonly { name: string; type: ValueType }[],
): JavaExpression {
  const parsed = parseJava({ name, text: `${text}\n;` }, 'Program');
  const [statement, ...rest] = parsed.root.children;
  if (statement.kind !== 'ExpressionStatement' || rest.length > 0)
    throw failed(`${name}: it is not one Java expression`);
  const scope = new Scope(new Unit(library), parsed);
  scope.guessesVariables = fields === undefined;
  const named = new Set(descendantsOf(statement).map((node) => node.text));
  const loads = (fields ?? []).map((field, index) =>
    named.has(field.name) && /^[\p{L}\d_$]+$/u.test(field.name) && !/^\d/.test(field.name)
      ? `var ${scope.declare(field.name, FIELD_TYPES[field.type])} = read(${index});`
      : '',
  );
  const { code } = compileExpression(statement.children[0], scope);
  return scope.unit.link(
    `var ${PLACE}; return (read) => { ${loads.join(' ')} return ${code}; };`,
  ) as JavaExpression;
}

/** What the step's class inherits. */
export interface BaseClass {
  type: Constructor;
  /** Its methods that are generators. */
  waiting: readonly string[];
  /** Its fields, and those of the objects in them. Their keys are as `fieldKey` makes them. */
  fields: Readonly<Record<string, JavaType>>;
  nestedFields: Readonly<Record<string, JavaType>>;
  imports: readonly string[];
}

export interface JavaInstance {
  /** Has the class's methods. Those that read or write rows are generators, which yield promises. */
  self: Partial<Record<string, (...args: unknown[]) => unknown>>;
  /** The statement that it is running. */
  place(): string;
}

function inheritedScope(scope: Scope, self: string, base: BaseClass): void {
  for (const name of methodsOf(base.type)) {
    const method = {
      owner: 'base',
      waits: base.waiting.includes(name),
      type: scope.unit.resultTypes.get(name),
    };
    scope.methods.set(name, method).set(`super.${name}`, method);
  }
  const variables = Object.entries(base.fields).map(([name, type]): [string, Compiled] => [
    name,
    { code: `${self}.${fieldKey(name)}`, type },
  ]);
  for (const [name, variable] of variables) scope.variables.set(name, variable);
  for (const [name, type] of Object.entries({ ...base.fields, ...base.nestedFields }))
    scope.unit.fieldTypes.set(name, type);
}

/** Compiles class bodies, the step's own first. The result takes an instance of the base class. */
export function compileJavaClasses(
  definitions: readonly Source[],
  library: Library,
  base: BaseClass,
): (base: object) => JavaInstance {
  const unit = new Unit(library);
  const classes = definitions.map(({ name, text }) => {
    const parsed = parseJava({ name: `class "${name}"`, text }, 'ClassContent');
    const scope = new Scope(unit, { ...parsed, imports: [...parsed.imports, ...base.imports] });
    register(name, scope, parsed.root);
    return { name, scope, root: parsed.root };
  });
  for (const { scope, root } of classes) registerFields(scope, root);

  const [main, ...others] = classes;
  if (
    !childrenOf(main.root, 'MethodDeclaration').some((method) => nameOf(method) === 'processRow')
  ) {
    throw failed(`class "${main.name}" has no method processRow`);
  }
  const { holder } = unit.userClasses.get(main.name)!;
  for (const name of base.waiting) unit.waitingNames.add(name);
  findWaitingMethods(main.root.children, unit);
  inheritedScope(main.scope, holder, base);
  const scope = Object.assign(main.scope.inner(), { self: holder });
  const body = [
    ...[...unit.userClasses.values()].map((one) => `const ${one.holder} = {};`),
    `Object.assign(${holder}, base.fields);`,
    ...others.map((one) => compileClass(one.name, one.root.children, one.scope)),
    compileMembers(main.root.children, holder, scope, { mayWait: true }),
    `return { self: ${holder}, place: () => ${PLACE} };`,
  ];
  return unit.link(`return (base) => { let ${PLACE} = '';\n${body.join('\n')} };`) as (
    base: object,
  ) => JavaInstance;
}
