import { apply, type Method } from '../java/class.js';
import { JavaException } from '../java/exceptions.js';
import type { Operator } from '../java/operators.js';
import { checkedIndex, intOf, isIterable, JavaChar, present, textOf } from '../java/values.js';

// What compiled Java calls, beside the library.

type Cells = Record<string | number, unknown>;

/** A field's key, or an array's position once it is checked. */
function keyIn(container: unknown, key: unknown): string | number {
  const { length } = present(container) as unknown[];
  return typeof key === 'string' ? key : checkedIndex(key, length, 'Array');
}

export function load(container: unknown, key: unknown): unknown {
  const at = keyIn(container, key);
  return (container as Cells)[at];
}

export function store(container: unknown, key: unknown, value: unknown): unknown {
  const at = keyIn(container, key);
  return ((container as Cells)[at] = value);
}

/** `a[i] += b`, with `a` and `i` worked out once. Gives the old value and the new. */
export function update(container: unknown, key: unknown, operate: Operator, operand: unknown) {
  const old = load(container, key);
  return [old, store(container, key, operate(old, operand))];
}

export function newArray(blank: unknown, isBytes: boolean, ...sizes: unknown[]): unknown {
  const [length, rest] = [intOf(sizes[0]), sizes.slice(1)];
  if (length < 0)
    throw new JavaException('RuntimeException', `an array cannot have ${length} elements`);
  if (rest.length > 0) return Array.from({ length }, () => newArray(blank, isBytes, ...rest));
  return isBytes ? new Int8Array(length) : new Array<unknown>(length).fill(blank);
}

export function elementsOf(collection: unknown): Iterable<unknown> {
  if (isIterable(present(collection))) return collection as Iterable<unknown>;
  throw new JavaException('ClassCastException', 'not Iterable');
}

export function switchKey(value: unknown): unknown {
  return value instanceof JavaChar ? value.code : present(value);
}

export type TypeTest = (value: unknown) => boolean;

export function castTo(value: unknown, type: string, fits: TypeTest): unknown {
  if (value === null || fits(value)) return value;
  throw new JavaException('ClassCastException', `${textOf(value)} cannot be cast to ${type}`);
}

/** How well a value suits a parameter: 0 is not at all. */
export type Fit = (value: unknown) => number;

/** Methods of one name. It chooses by the values, where Java chooses by their declared types. */
export function overload(...forms: [parameters: Fit[], body: Method][]): Method {
  return (...args: unknown[]) => {
    let [best, bestScore] = [forms[0][1], 0];
    for (const [parameters, body] of forms) {
      if (parameters.length !== args.length) continue;
      const score = parameters.reduce((product, fit, i) => product * fit(args[i]), 1) + 0.5;
      if (score > bestScore) [best, bestScore] = [body, score];
    }
    return apply(best, undefined, args);
  };
}

/** The prototype of an instance of a user's class is the holder of its static members. */
export function isMadeBy(holder: object, value: unknown): boolean {
  return Object.prototype.isPrototypeOf.call(holder, value as object);
}
