import { constructible, type JavaClasses } from './class.js';
import { Collection, initialElements, JavaIterator, orderOf, Stream } from './collection.js';
import {
  areEqual,
  checkedIndex,
  existing,
  hashOf,
  intOf,
  ScriptNumber,
  spread,
  stringOf,
  textOf,
} from './values.js';

/** Every kind of List, Queue and Deque. */
export class List extends Collection {
  elements: unknown[];

  constructor(source?: unknown) {
    super();
    this.elements = initialElements(source);
  }

  [Symbol.iterator](): Iterator<unknown> {
    return this.elements.values();
  }

  iterator(): JavaIterator {
    return new JavaIterator(this, (_, index) => this.elements.splice(index, 1));
  }

  size(): number {
    return this.elements.length;
  }

  add(...args: unknown[]): boolean {
    if (args.length === 1) this.elements.push(args[0]);
    else this.elements.splice(checkedIndex(args[0], this.size() + 1), 0, args[1]);
    return true;
  }

  get(index: unknown): unknown {
    return this.elements[checkedIndex(index, this.size())];
  }

  set(index: unknown, element: unknown): unknown {
    return this.elements.splice(checkedIndex(index, this.size()), 1, element)[0];
  }

  remove(target: unknown = 0): unknown {
    if (typeof target === 'number' || target instanceof ScriptNumber) {
      return this.elements.splice(checkedIndex(target, this.size()), 1)[0];
    }
    return this.removeElement(target);
  }

  removeElement(element: unknown): boolean {
    const index = this.indexOf(element);
    if (index >= 0) this.elements.splice(index, 1);
    return index >= 0;
  }

  indexOf(wanted: unknown): number {
    return this.elements.findIndex((element) => areEqual(wanted, element));
  }

  lastIndexOf(wanted: unknown): number {
    return this.elements.findLastIndex((element) => areEqual(wanted, element));
  }

  /** A copy, where Java gives a view. */
  subList(start: unknown, end: unknown): List {
    const last = checkedIndex(end, this.size() + 1);
    return new List(this.elements.slice(checkedIndex(start, last + 1), last));
  }

  sort(comparator?: unknown): void {
    this.elements.sort(orderOf(comparator));
  }

  clear(): void {
    this.elements.length = 0;
  }

  addFirst(element: unknown): void {
    this.elements.unshift(element);
  }

  addLast(element: unknown): void {
    this.elements.push(element);
  }

  getFirst(): unknown {
    return existing(this.elements.at(0));
  }

  getLast(): unknown {
    return existing(this.elements.at(-1));
  }

  removeFirst(): unknown {
    return existing(this.elements.shift());
  }

  removeLast(): unknown {
    return existing(this.elements.pop());
  }

  offer(element: unknown): boolean {
    return this.add(element);
  }

  poll(): unknown {
    return this.elements.shift() ?? null;
  }

  peek(): unknown {
    return this.elements.at(0) ?? null;
  }

  push(element: unknown): void {
    this.addFirst(element);
  }

  pop(): unknown {
    return this.removeFirst();
  }

  clone(): List {
    return new List(this);
  }

  equals(other: unknown): boolean {
    if (!(other instanceof List) || other.size() !== this.size()) return false;
    return this.elements.every((element, index) => areEqual(element, other.elements[index]));
  }

  hashCode(): number {
    return this.elements.reduce((hash: number, one) => (Math.imul(hash, 31) + hashOf(one)) | 0, 1);
  }
}

/** Unlike a Deque, it works at its end. */
class Stack extends List {
  override push(element: unknown): void {
    this.addLast(element);
  }

  override pop(): unknown {
    return this.removeLast();
  }

  override peek(): unknown {
    return this.getLast();
  }

  empty(): boolean {
    return this.isEmpty();
  }
}

function copyOfRange(array: unknown[] | Int8Array, start: unknown, end: unknown) {
  const length = intOf(end) - intOf(start);
  const blank = typeof array[0] === 'number' ? 0 : null;
  const copy = Array.from({ length }, (_, offset) => array[intOf(start) + offset] ?? blank);
  return array instanceof Int8Array ? Int8Array.from(copy as number[]) : copy;
}

const ARRAYS = {
  asList: (...args: unknown[]) => Object.assign(new List(), { elements: spread(args) }),
  stream: (array: unknown[]) => new Stream([...array]),
  toString: (array: unknown[] | null) => (array ? new List(array).toString() : 'null'),
  sort: (array: unknown[], comparator?: unknown) => void array.sort(orderOf(comparator)),
  fill: (array: unknown[], value: unknown) => void array.fill(value),
  equals: (a: unknown[], b: unknown[]) => new List(a).equals(new List(b)),
  copyOf: (array: unknown[], length: unknown) => copyOfRange(array, 0, length),
  copyOfRange,
};

const sorted = (elements: Collection, comparator?: unknown) =>
  [...elements].sort(orderOf(comparator));

const COLLECTIONS = {
  sort: (list: List, comparator?: unknown) => list.sort(comparator),
  reverse: (list: List) => void list.elements.reverse(),
  reverseOrder: (comparator?: unknown) => ({
    compare: (a: unknown, b: unknown) => orderOf(comparator)(b, a),
  }),
  min: (elements: Collection, comparator?: unknown) => existing(sorted(elements, comparator).at(0)),
  max: (elements: Collection, comparator?: unknown) =>
    existing(sorted(elements, comparator).at(-1)),
  frequency: (elements: Collection, wanted: unknown) =>
    [...elements].filter((element) => areEqual(wanted, element)).length,
  addAll: (target: Collection, ...elements: unknown[]) => target.addAll(spread(elements)),
  emptyList: () => new List(),
  singletonList: (element: unknown) => new List([element]),
  unmodifiableList: (list: List) => list,
  synchronizedList: (list: List) => list,
};

const COLLECTORS = {
  toList: () => (elements: unknown[]) => new List(elements),
  joining:
    (separator: unknown = '', prefix: unknown = '', suffix: unknown = '') =>
    (elements: unknown[]) =>
      stringOf(prefix) + elements.map(textOf).join(stringOf(separator)) + stringOf(suffix),
};

export const listClasses: JavaClasses = {
  'java.lang.Iterable': { type: Collection },
  'java.util.Collection': { type: Collection },
  'java.util.Iterator': { type: JavaIterator },
  'java.util.List': { type: List },
  'java.util.Queue': { type: List },
  'java.util.Deque': { type: List },
  'java.util.ArrayList': constructible(List),
  'java.util.LinkedList': constructible(List),
  'java.util.ArrayDeque': constructible(List),
  'java.util.Vector': constructible(List),
  'java.util.Stack': constructible(Stack),
  'java.util.Arrays': { statics: ARRAYS },
  'java.util.Collections': { statics: COLLECTIONS },
  'java.util.stream.Stream': { type: Stream },
  'java.util.stream.Collectors': { statics: COLLECTORS },
};
