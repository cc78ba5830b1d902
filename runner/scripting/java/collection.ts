import { areEqual, compareNaturally, existing, intOf, isIterable, textOf } from './values.js';
import { apply } from './class.js';
import { JavaException } from './exceptions.js';

/** Calls a lambda, or an object that implements an interface of one method. */
export function callback(target: unknown, method: string): (...args: unknown[]) => unknown {
  const body = typeof target === 'function' ? target : (target as Record<string, unknown>)[method];
  return (...args) => apply(body, target, args);
}

export type Order = (a: unknown, b: unknown) => number;

/** The order of a Comparator; with none, the natural order. */
export function orderOf(comparator?: unknown): Order {
  if (!comparator) return compareNaturally;
  const compare = callback(comparator, 'compare');
  return (a, b) => intOf(compare(a, b));
}

/** The elements for a new collection, whose argument may instead be a capacity or a comparator. */
export function initialElements(source: unknown): unknown[] {
  return isIterable(source) ? [...source] : [];
}

/** It walks the elements that the collection had when it was made. */
export class JavaIterator {
  readonly #elements: unknown[];
  readonly #remove: (element: unknown, index: number) => void;
  #position = 0;
  #removed = 0;

  constructor(elements: Iterable<unknown>, remove: (element: unknown, index: number) => void) {
    this.#elements = [...elements];
    this.#remove = remove;
  }

  hasNext(): boolean {
    return this.#position < this.#elements.length;
  }

  next(): unknown {
    return existing(this.#elements[this.#position++]);
  }

  remove(): void {
    if (this.#position === 0) throw new JavaException('IllegalStateException');
    this.#remove(this.#elements[this.#position - 1], this.#position - 1 - this.#removed++);
  }
}

export abstract class Collection implements Iterable<unknown> {
  abstract [Symbol.iterator](): Iterator<unknown>;
  abstract size(): number;
  abstract add(element: unknown): unknown;
  abstract iterator(): JavaIterator;

  contains(wanted: unknown): boolean {
    for (const element of this) if (areEqual(wanted, element)) return true;
    return false;
  }

  isEmpty(): boolean {
    return this.size() === 0;
  }

  addAll(others: Iterable<unknown>): boolean {
    const before = this.size();
    for (const element of [...others]) this.add(element);
    return this.size() > before;
  }

  containsAll(others: Iterable<unknown>): boolean {
    return [...others].every((element) => this.contains(element));
  }

  removeIf(predicate: unknown): boolean {
    const [before, test] = [this.size(), callback(predicate, 'test')];
    for (const iterator = this.iterator(); iterator.hasNext();) {
      if (test(iterator.next())) iterator.remove();
    }
    return this.size() < before;
  }

  removeAll(others: Collection): boolean {
    return this.removeIf((element: unknown) => others.contains(element));
  }

  retainAll(others: Collection): boolean {
    return this.removeIf((element: unknown) => !others.contains(element));
  }

  forEach(consumer: unknown): void {
    const accept = callback(consumer, 'accept');
    for (const element of this) accept(element);
  }

  toArray(target: unknown[] = []): unknown[] {
    return Object.assign(target.length >= this.size() ? target : [], [...this]);
  }

  stream(): Stream {
    return new Stream([...this]);
  }

  toString(): string {
    return `[${Array.from(this, textOf).join(', ')}]`;
  }
}

/** Each stage runs at once, over all the elements. */
export class Stream {
  readonly #elements: unknown[];

  constructor(elements: unknown[]) {
    this.#elements = elements;
  }

  map(mapper: unknown): Stream {
    const map = callback(mapper, 'apply');
    return new Stream(this.#elements.map((element) => map(element)));
  }

  filter(predicate: unknown): Stream {
    const test = callback(predicate, 'test');
    return new Stream(this.#elements.filter((element) => test(element)));
  }

  sorted(comparator?: unknown): Stream {
    return new Stream(this.#elements.toSorted(orderOf(comparator)));
  }

  limit(count: unknown): Stream {
    return new Stream(this.#elements.slice(0, intOf(count)));
  }

  count(): bigint {
    return BigInt(this.#elements.length);
  }

  anyMatch(predicate: unknown): boolean {
    return this.filter(predicate).count() > 0n;
  }

  allMatch(predicate: unknown): boolean {
    return this.filter(predicate).count() === this.count();
  }

  collect(collector: (elements: unknown[]) => unknown): unknown {
    return collector(this.#elements);
  }
}
