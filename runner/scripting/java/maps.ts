import type { JavaClasses } from './class.js';
import { callback, Collection, initialElements, JavaIterator, orderOf } from './collection.js';
import { List } from './lists.js';
import { Entry, HashTable, LinkedTable, SortedTable, type Table } from './tables.js';
import { existing, isIterable } from './values.js';

export class JavaMap {
  readonly #table: Table;

  constructor(table: Table = new HashTable()) {
    this.#table = table;
  }

  size(): number {
    return this.#table.size;
  }

  isEmpty(): boolean {
    return this.size() === 0;
  }

  containsKey(key: unknown): boolean {
    return this.#table.find(key) !== undefined;
  }

  containsValue(value: unknown): boolean {
    return this.values().contains(value);
  }

  get(key: unknown): unknown {
    return this.getOrDefault(key, null);
  }

  getOrDefault(key: unknown, fallback: unknown): unknown {
    const entry = this.#table.find(key);
    return entry ? entry.value : fallback;
  }

  put(key: unknown, value: unknown): unknown {
    const entry = this.#table.find(key);
    if (!entry) this.#table.insert(new Entry(key, value));
    return entry ? entry.setValue(value) : null;
  }

  putIfAbsent(key: unknown, value: unknown): unknown {
    return this.get(key) ?? this.put(key, value);
  }

  putAll(other: JavaMap): void {
    for (const { key, value } of other.#table.entries()) this.put(key, value);
  }

  remove(key: unknown): unknown {
    const entry = this.#table.find(key);
    if (entry) this.#table.delete(entry);
    return entry?.value ?? null;
  }

  clear(): void {
    for (const entry of this.#table.entries().reverse()) this.#table.delete(entry);
  }

  keySet(): JavaSet {
    return new JavaSet(this.#table);
  }

  entrySet(): EntrySet {
    return new EntrySet(this.#table);
  }

  values(): List {
    return new List(this.#table.entries().map((entry) => entry.value));
  }

  firstKey(): unknown {
    return this.keySet().first();
  }

  lastKey(): unknown {
    return this.keySet().last();
  }

  forEach(consumer: unknown): void {
    const accept = callback(consumer, 'accept');
    for (const { key, value } of this.#table.entries()) accept(key, value);
  }

  toString(): string {
    return `{${this.#table.entries().join(', ')}}`;
  }
}

/** The keys of a table. */
class JavaSet extends Collection {
  readonly #table: Table;
  readonly #map: JavaMap;

  constructor(table: Table) {
    super();
    this.#table = table;
    this.#map = new JavaMap(table);
  }

  [Symbol.iterator](): Iterator<unknown> {
    return this.#table
      .entries()
      .map((entry) => entry.key)
      .values();
  }

  iterator(): JavaIterator {
    return new JavaIterator(this, (element) => this.remove(element));
  }

  size(): number {
    return this.#table.size;
  }

  override contains(element: unknown): boolean {
    return this.#map.containsKey(element);
  }

  add(element: unknown): boolean {
    return this.#map.put(element, true) === null;
  }

  remove(element: unknown): boolean {
    const had = this.contains(element);
    this.#map.remove(element);
    return had;
  }

  clear(): void {
    this.#map.clear();
  }

  first(): unknown {
    return existing([...this].at(0));
  }

  last(): unknown {
    return existing([...this].at(-1));
  }

  equals(other: unknown): boolean {
    return other instanceof JavaSet && other.size() === this.size() && this.containsAll(other);
  }
}

class EntrySet extends JavaSet {
  readonly #table: Table;

  constructor(table: Table) {
    super(table);
    this.#table = table;
  }

  override [Symbol.iterator](): Iterator<unknown> {
    return this.#table.entries().values();
  }

  override remove(entry: unknown): boolean {
    return entry instanceof Entry && super.remove(entry.key);
  }
}

type TableMaker = (argument: unknown) => Table;

const hashed: TableMaker = () => new HashTable();
const linked: TableMaker = () => new LinkedTable();
const sorted: TableMaker = (argument) =>
  new SortedTable(orderOf(isIterable(argument) || argument instanceof JavaMap ? null : argument));

const mapClass = (makeTable: TableMaker) => ({
  type: JavaMap,
  create(argument?: unknown) {
    const map = new JavaMap(makeTable(argument));
    if (argument instanceof JavaMap) map.putAll(argument);
    return map;
  },
});

const setClass = (makeTable: TableMaker) => ({
  type: JavaSet,
  create(argument?: unknown) {
    const set = new JavaSet(makeTable(argument));
    set.addAll(initialElements(argument));
    return set;
  },
});

export const mapClasses: JavaClasses = {
  'java.util.Map': { type: JavaMap },
  'java.util.SortedMap': { type: JavaMap },
  'java.util.Map.Entry': { type: Entry },
  'java.util.HashMap': mapClass(hashed),
  'java.util.Hashtable': mapClass(hashed),
  'java.util.concurrent.ConcurrentHashMap': mapClass(hashed),
  'java.util.LinkedHashMap': mapClass(linked),
  'java.util.TreeMap': mapClass(sorted),
  'java.util.Set': { type: JavaSet },
  'java.util.SortedSet': { type: JavaSet },
  'java.util.HashSet': setClass(hashed),
  'java.util.LinkedHashSet': setClass(linked),
  'java.util.TreeSet': setClass(sorted),
};
