import { unsupported } from '../../errors.js';
import { Calendar } from '../java/calendar.js';
import { apply, isInstance, methodsOf, type Constructor, type JavaClass } from '../java/class.js';
import { JavaDate } from '../java/dates.js';
import { invokerOf, isBox, VALUE_METHODS } from '../java/invoke.js';
import type { Library } from '../java/library.js';
import { isIterable, isNumber, JavaChar, ScriptNumber, textOf } from '../java/values.js';

export const TARGET = Symbol('Java object');

/** Methods that Java declares to give an object, so that Rhino leaves a number from them boxed. */
const GIVES_OBJECT = /^(get|getOrDefault|getKey|getValue|next|parse|valueOf|put|remove)$/;

/** A Java object as a script holds it. */
export class Wrapper {
  declare readonly [TARGET]: unknown;

  constructor(target: unknown) {
    this[TARGET] = target;
  }

  /** The Java object behind a value, if it has one. */
  static targetOf(value: unknown): unknown {
    return (value as Partial<Wrapper> | null | undefined)?.[TARGET];
  }

  [Symbol.toPrimitive](hint: string): string | number {
    const target = this[TARGET];
    const isNumeric = isNumber(target) || typeof (target as object).valueOf() === 'number';
    return hint === 'number' && isNumeric ? Number(target) : textOf(target);
  }

  toJSON(): string {
    return textOf(this[TARGET]);
  }
}

/** The built-in objects of a script's context. */
export type Builtins = Pick<
  typeof globalThis,
  'Array' | 'Date' | 'Object' | 'String' | 'Number' | 'Boolean'
>;

/** Carries values between JavaScript and the Java library, as Rhino's LiveConnect does. */
export class Bridge {
  readonly builtins: Builtins;
  readonly #library: Library;
  readonly #wrappers = new Map<unknown, typeof Wrapper>();
  readonly #handles = new Map<string, object>();

  constructor(builtins: Builtins, library: Library) {
    this.builtins = builtins;
    this.#library = library;
  }

  /** The primitive inside `new String(..)` and the like; any other value as it is. */
  primitiveOf(value: unknown): unknown {
    if (typeof value !== 'object') return value;
    const { String, Number, Boolean } = this.builtins;
    const isBoxed = value instanceof String || value instanceof Number || value instanceof Boolean;
    return isBoxed ? value.valueOf() : value;
  }

  toJava(given: unknown): unknown {
    const value = this.primitiveOf(given);
    if (typeof value === 'number') return new ScriptNumber(value);
    if (value instanceof this.builtins.Date) return new JavaDate(value.getTime());
    if (Array.isArray(value)) return Array.from(value, (element) => this.toJava(element ?? null));
    const target = Wrapper.targetOf(value);
    if (target !== undefined || typeof value !== 'function') return target ?? value;
    return (...args: unknown[]) =>
      this.toJava(
        apply(
          value,
          null,
          args.map((one) => this.wrap(one)),
        ),
      );
  }

  /** A Java object. */
  wrap(value: unknown): unknown {
    if (value === null || value === undefined || value instanceof Int8Array) return value;
    if (Array.isArray(value)) return this.builtins.Array.from(value, (one) => this.wrap(one));
    if (value instanceof this.builtins.Object) return value;
    return new (this.wrapperOf(value))(value);
  }

  /** The class that wraps this Java object, and all others of its class. */
  wrapperOf(value: unknown): typeof Wrapper {
    const kind = isBox(value) ? 'box' : (value as object).constructor;
    let wrapper = this.#wrappers.get(kind);
    if (!wrapper) this.#wrappers.set(kind, (wrapper = this.#createWrapper(value)));
    return wrapper;
  }

  /** What a Java method gave, where numbers and booleans are primitives. */
  result(value: unknown): unknown {
    if (typeof value === 'boolean') return value;
    return isNumber(value) || value instanceof JavaChar ? Number(value) : this.wrap(value);
  }

  #resultOf(method: string, owner: unknown): (value: unknown) => unknown {
    const givesObject = GIVES_OBJECT.test(method) && !(owner instanceof Calendar);
    return (value) =>
      givesObject && typeof value !== 'boolean' ? this.wrap(value) : this.result(value);
  }

  #createWrapper(sample: unknown): typeof Wrapper {
    const wrapper = class extends Wrapper {};
    const prototype = wrapper.prototype as unknown as Record<string, unknown>;
    if (typeof sample === 'string') this.#addStringMethods(prototype);
    const toJava = (value: unknown) => this.toJava(value);
    for (const name of methodNamesOf(sample)) {
      const [invoke, toScript] = [invokerOf(name), this.#resultOf(name, sample)];
      prototype[name] = function (this: Wrapper, ...args: unknown[]) {
        return toScript(invoke(this[TARGET], ...args.map(toJava)));
      };
    }
    addBeanProperties(prototype);
    return wrapper;
  }

  /** A Java String falls back on JavaScript's methods. */
  #addStringMethods(prototype: Record<string, unknown>): void {
    const methods = this.builtins.String.prototype as unknown as Record<string, unknown>;
    for (const name of Object.getOwnPropertyNames(methods)) {
      if (name !== 'constructor' && name !== 'valueOf') prototype[name] = methods[name];
    }
  }

  /** What `for each` loops over. */
  valuesOf(collection: unknown): unknown[] {
    const target = Wrapper.targetOf(collection);
    if (isIterable(target)) return Array.from(target, (element) => this.wrap(element));
    return Object.values(collection ?? []);
  }

  /** The class or package of this full name. */
  handle(name: string): object {
    let handle = this.#handles.get(name);
    if (!handle) {
      const known = this.#library.get(name);
      handle = known ? this.#classHandle(name, known) : this.#packageHandle(name);
      this.#handles.set(name, handle);
    }
    return handle;
  }

  #packageHandle(name: string): object {
    const refuse = () => {
      throw unsupported(`the Java class ${name} is not supported`);
    };
    const prefix = name === '' ? '' : `${name}.`;
    return new Proxy(function () {}, {
      get: (_, part) => {
        if (part === Symbol.toPrimitive) return () => name;
        return typeof part === 'string' ? this.handle(prefix + part) : undefined;
      },
      apply: refuse,
      construct: refuse,
    });
  }

  #classHandle(name: string, known: JavaClass): object {
    const call = (method: unknown, args: unknown[]) =>
      apply(
        method,
        undefined,
        args.map((one) => this.toJava(one)),
      );
    const construct = (args: unknown[]) => {
      if (!known.create) throw unsupported(`constructing a ${name} is not supported`);
      return this.wrap(call(known.create, args));
    };
    const handle = Object.defineProperties(
      function (...args: unknown[]) {
        return construct(args);
      },
      {
        [Symbol.toPrimitive]: { value: () => name },
        [Symbol.hasInstance]: {
          value: (value: unknown) => isInstance(known, Wrapper.targetOf(value) ?? null),
        },
      },
    );
    for (const member of Object.getOwnPropertyNames(known.statics ?? {})) {
      const [value, toScript] = [known.statics?.[member], this.#resultOf(member, known)];
      const method = (...args: unknown[]) => toScript(call(value, args));
      Object.defineProperty(handle, member, {
        value: typeof value === 'function' ? method : this.result(value),
      });
    }
    for (const inner of this.#library.keys()) {
      if (!inner.startsWith(`${name}.`)) continue;
      Object.defineProperty(handle, inner.slice(name.length + 1), { value: this.handle(inner) });
    }
    return handle;
  }
}

function methodNamesOf(sample: unknown): string[] {
  if (typeof sample === 'string') return Object.keys(VALUE_METHODS.string);
  if (isBox(sample)) return Object.keys(VALUE_METHODS.box);
  const own = methodsOf((sample as object).constructor as Constructor);
  return [...Object.keys(VALUE_METHODS.object), ...own];
}

/** Rhino lets `date.time` stand for `date.getTime()`. */
function addBeanProperties(prototype: Record<string, unknown>): void {
  for (const method of Object.keys(prototype)) {
    const [, initial, rest] = /^(?:get|is)([A-Z])(.*)/.exec(method) ?? [];
    if (!initial || initial.toLowerCase() + rest in prototype) continue;
    Object.defineProperty(prototype, initial.toLowerCase() + rest, {
      get(this: Wrapper) {
        return apply(prototype[method], this, []);
      },
      set(this: Wrapper, value: unknown) {
        apply(prototype[`set${initial}${rest}`], this, [value]);
      },
    });
  }
}

export function defineMethod(prototype: object, name: string, value: unknown): void {
  Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
}
