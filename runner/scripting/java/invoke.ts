import { unsupported } from '../../errors.js';
import { BOX_METHODS } from './boxes.js';
import { apply, type Method } from './class.js';
import { JavaException } from './exceptions.js';
import { STRING_METHODS } from './strings.js';
import { areEqual, hashOf, JavaChar, JavaDouble, textOf } from './values.js';

type Methods = Readonly<Partial<Record<string, Method>>>;

const OBJECT_METHODS: Methods = { equals: areEqual, hashCode: hashOf, toString: textOf };

/** Methods of values that have no class of ours. Each takes the value first. */
export const VALUE_METHODS = {
  object: OBJECT_METHODS,
  string: { ...OBJECT_METHODS, ...STRING_METHODS } as Methods,
  box: { ...OBJECT_METHODS, ...BOX_METHODS } as Methods,
  array: { ...OBJECT_METHODS, clone: (array: unknown[]) => array.slice() } as Methods,
};

export function isBox(value: unknown): boolean {
  const isPrimitive = typeof value !== 'object' && typeof value !== 'string';
  return isPrimitive || value instanceof JavaDouble || value instanceof JavaChar;
}

export type Invoker = (target: unknown, ...args: unknown[]) => unknown;

/** Calls the method of this name on any Java value. */
export function invokerOf(name: string): Invoker {
  const { string, box, array, object } = VALUE_METHODS;
  const [ofString, ofBox, ofArray, ofObject] = [string, box, array, object].map((all) => all[name]);
  return (target, ...args) => {
    if (target === null || target === undefined) {
      throw new JavaException('NullPointerException', `${name} was called on null`);
    }
    let shared = ofObject;
    if (typeof target === 'string') shared = ofString;
    else if (isBox(target)) shared = ofBox;
    else if (Array.isArray(target) || target instanceof Int8Array) shared = ofArray;
    else {
      const own = (target as Record<string, unknown>)[name];
      if (typeof own === 'function') return apply(own, target, args);
    }
    if (!shared) throw unsupported(`the method ${name} is not supported on this kind of object`);
    return apply(shared, undefined, [target, ...args]);
  };
}
