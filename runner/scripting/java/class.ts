/** A Java method, whose parameters are Java values: see `values.ts`. */
export type Method = (...args: never[]) => unknown;

export type Constructor = abstract new (...args: never[]) => object;

/** What scripts know of one Java class. */
export interface JavaClass {
  /** The JavaScript class of its instances. Its methods are the Java ones. */
  type?: Constructor;
  /** In place of `type`, for classes whose instances are JavaScript primitives. */
  is?: (value: unknown) => boolean;
  /** Absent if scripts cannot construct it. */
  create?: Method;
  statics?: Readonly<Record<string, unknown>>;
}

/** By full name. */
export type JavaClasses = Record<string, JavaClass>;

/** A class whose JavaScript constructor takes Java's arguments. */
export function constructible(type: Constructor, statics?: JavaClass['statics']): JavaClass {
  return { type, statics, create: (...args) => Reflect.construct(type, args) as object };
}

export function apply(method: unknown, self: unknown, args: readonly unknown[]): unknown {
  return Reflect.apply(method as Method, self, args) as unknown;
}

export function isInstance({ type, is }: JavaClass, value: unknown): boolean {
  return is ? is(value) : type !== undefined && value instanceof type;
}

/** The names of the methods of a class and its superclasses. */
export function methodsOf(type: Constructor): string[] {
  const names: string[] = [];
  let prototype = type.prototype as object;
  for (; prototype !== Object.prototype; prototype = Object.getPrototypeOf(prototype) as object) {
    const members = Object.entries(Object.getOwnPropertyDescriptors(prototype));
    names.push(...members.filter(([, { value }]) => typeof value === 'function').map(([n]) => n));
  }
  return names.filter((name) => name !== 'constructor' && name !== 'valueOf');
}

/** The constants of an enum, which scripts hold as their names. */
export function enumConstants(names: readonly string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, name]));
}
