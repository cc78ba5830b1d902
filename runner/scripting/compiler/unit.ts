import vm from 'node:vm';
import { CASTS } from '../java/boxes.js';
import type { JavaClass } from '../java/class.js';
import { simpleName } from '../java/exceptions.js';
import { hasStatic, methodNamesIn, type Library } from '../java/library.js';
import { childrenOf, refusal, type Node, type ParsedSource } from './syntax.js';
import { RESULT_TYPES, type Compiled, type JavaType } from './types.js';

/** A class that the user wrote. */
export interface UserClass {
  /** The JavaScript variable for the object that holds its static members, and `new`. */
  holder: string;
  isInterface: boolean;
}

/** A method that a bare name can call. */
export interface Callable {
  /** JavaScript for the object that has it. */
  owner: string;
  type?: JavaType;
  /** Whether it is a generator, because it reads or writes rows. */
  waits: boolean;
}

/** One piece of JavaScript in the making, and the values that it refers to. */
export class Unit {
  readonly library: Library;
  readonly userClasses = new Map<string, UserClass>();
  /** Every method that some object may have. */
  readonly methodNames: Set<string>;
  /** The types of the fields of the user's classes, by name alone. */
  readonly fieldTypes = new Map<string, JavaType>();
  /** What methods give, by name alone. A name that a class of the user also has tells nothing. */
  readonly resultTypes = new Map(RESULT_TYPES);
  /** The methods that read or write rows, which only the step's own class can call. */
  readonly waitingNames = new Set<string>();
  readonly #values = new Map<unknown, string>();
  #count = 0;

  constructor(library: Library) {
    this.library = library;
    this.methodNames = methodNamesIn(library);
  }

  newName(hint: string): string {
    return `${hint}$${this.#count++}`;
  }

  /** A variable that holds the value when the code runs. */
  refer(value: unknown): string {
    let name = this.#values.get(value);
    if (name === undefined) this.#values.set(value, (name = this.newName('known')));
    return name;
  }

  call(target: unknown, ...args: string[]): string {
    return `${this.refer(target)}(${args.join(', ')})`;
  }

  /** A value as it is stored in a variable of the type. */
  convert({ code, type: from }: Compiled, to?: JavaType): string {
    if (to === undefined || !Object.hasOwn(CASTS, to)) return code;
    // A boolean that is only known by a method's name may still be a null Boolean.
    return from === to && to === 'boolean'
      ? code
      : this.call(CASTS[to as keyof typeof CASTS], code);
  }

  /** Runs a function body, and gives what it returns. */
  link(body: string): unknown {
    const run = vm.compileFunction(`'use strict';\n${body}`, [...this.#values.values()]);
    return Reflect.apply(run, undefined, [...this.#values.keys()]) as unknown;
  }
}

/** What the code of one class, method or block can name. */
export class Scope {
  readonly unit: Unit;
  readonly variables = new Map<string, Compiled>();
  readonly methods = new Map<string, Callable>();
  /** JavaScript for `this`. */
  self?: string;
  /** Of the enclosing method. */
  method?: { type?: JavaType; waits: boolean };
  /** Takes every unknown name for a variable, for checking before the fields are known. */
  guessesVariables = false;
  readonly #parent?: Scope;
  readonly #source: ParsedSource;

  constructor(unit: Unit, source: ParsedSource, parent?: Scope) {
    this.unit = unit;
    this.#source = source;
    this.#parent = parent;
    this.self = parent?.self;
    this.method = parent?.method;
  }

  inner(): Scope {
    return new Scope(this.unit, this.#source, this);
  }

  declare(name: string, type?: JavaType): string {
    const code = this.unit.newName(name);
    this.variables.set(name, { code, type });
    return code;
  }

  findVariable(name: string): Compiled | undefined {
    return this.variables.get(name) ?? this.#parent?.findVariable(name);
  }

  findMethod(name: string): Callable | undefined {
    return this.methods.get(name) ?? this.#parent?.findMethod(name);
  }

  /** The full name of a class that is named as in the source, if there is such a class. */
  findClass(written: string): string | undefined {
    const { library, userClasses } = this.unit;
    const [first, ...rest] = written.split('.');
    if (userClasses.has(first))
      return userClasses.has(simpleName(written)) ? simpleName(written) : undefined;
    const imports = [...this.#source.imports, 'java.lang.*'];
    const single = imports.find((path) => simpleName(path) === first);
    const packages = imports.filter((path) => path.endsWith('*'));
    const candidates = single
      ? [[single, ...rest].join('.')]
      : packages.map((path) => path.slice(0, -1) + written);
    return [...candidates, written].find((name) => library.has(name));
  }

  /** The class from which a static import brings this member. */
  findImported(member: string): JavaClass | undefined {
    return this.#source.staticImports
      .filter((path) => [member, '*'].includes(simpleName(path)))
      .map((path) => this.unit.library.get(path.slice(0, path.lastIndexOf('.'))))
      .find((known) => known !== undefined && hasStatic(known, member));
  }

  missingClass(node: Node, written: string): Error {
    const imported = this.#source.imports.find((path) => simpleName(path) === written);
    return refusal(node, `the Java class ${imported ?? written}`);
  }

  /** `declarator` may add dimensions, as in `String names[]`. */
  typeOf(node: Node, declarator?: Node): JavaType {
    const dimensions = (owner?: Node) => '[]'.repeat(childrenOf(owner, 'Dimension').length);
    if (node.kind === 'PrimitiveType' || node.kind === 'void')
      return node.text + dimensions(declarator);
    if (node.kind === 'ArrayType' || node.kind === 'GenericType') {
      return this.typeOf(node.children[0]) + dimensions(node) + dimensions(declarator);
    }
    const written = node.text.replace(/\s/g, '');
    const name = this.findClass(written);
    if (name === undefined) throw this.missingClass(node, written);
    return name + dimensions(declarator);
  }
}
