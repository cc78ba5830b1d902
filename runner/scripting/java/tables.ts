import type { Order } from './collection.js';
import { areEqual, hashOf, textOf } from './values.js';

export class Entry {
  readonly key: unknown;
  value: unknown;

  constructor(key: unknown, value: unknown) {
    this.key = key;
    this.value = value;
  }

  getKey(): unknown {
    return this.key;
  }

  getValue(): unknown {
    return this.value;
  }

  setValue(value: unknown): unknown {
    const old = this.value;
    this.value = value;
    return old;
  }

  toString(): string {
    return `${textOf(this.key)}=${textOf(this.value)}`;
  }
}

/** How one kind of Map finds its entries, and in which order it lists them. */
export interface Table {
  find(key: unknown): Entry | undefined;
  insert(entry: Entry): void;
  delete(entry: Entry): void;
  entries(): Entry[];
  readonly size: number;
}

/** Lists its entries in the order of insertion. */
export class LinkedTable implements Table {
  readonly #entries = new Set<Entry>();
  readonly #buckets = new Map<unknown, Entry[]>();

  #slot(key: unknown): unknown {
    return typeof key === 'object' ? hashOf(key) : key;
  }

  get size(): number {
    return this.#entries.size;
  }

  find(key: unknown): Entry | undefined {
    return this.#buckets.get(this.#slot(key))?.find((entry) => areEqual(key, entry.key));
  }

  insert(entry: Entry): void {
    const slot = this.#slot(entry.key);
    this.#buckets.set(slot, [...(this.#buckets.get(slot) ?? []), entry]);
    this.#entries.add(entry);
  }

  delete(entry: Entry): void {
    const slot = this.#slot(entry.key);
    const rest = this.#buckets.get(slot)?.filter((other) => other !== entry) ?? [];
    if (rest.length > 0) this.#buckets.set(slot, rest);
    else this.#buckets.delete(slot);
    this.#entries.delete(entry);
  }

  entries(): Entry[] {
    return [...this.#entries];
  }
}

/** Lists its entries by Java's buckets, since rows are often written in that order. */
export class HashTable extends LinkedTable {
  #capacity = 16;

  override insert(entry: Entry): void {
    super.insert(entry);
    if (this.size > this.#capacity * 0.75) this.#capacity *= 2;
  }

  override entries(): Entry[] {
    const placed = super.entries().map((entry) => {
      const hash = hashOf(entry.key);
      return { entry, bucket: (hash ^ (hash >>> 16)) & (this.#capacity - 1) };
    });
    return placed.sort((a, b) => a.bucket - b.bucket).map(({ entry }) => entry);
  }
}

export class SortedTable implements Table {
  readonly #entries: Entry[] = [];
  readonly #order: Order;

  constructor(order: Order) {
    this.#order = order;
  }

  /** The position of the first entry that is not below the key. */
  #position(key: unknown): number {
    let [low, high] = [0, this.#entries.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#order(this.#entries[middle].key, key) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  get size(): number {
    return this.#entries.length;
  }

  find(key: unknown): Entry | undefined {
    const entry = this.#entries.at(this.#position(key));
    return entry && this.#order(entry.key, key) === 0 ? entry : undefined;
  }

  insert(entry: Entry): void {
    this.#entries.splice(this.#position(entry.key), 0, entry);
  }

  delete(entry: Entry): void {
    this.#entries.splice(this.#position(entry.key), 1);
  }

  entries(): Entry[] {
    return [...this.#entries];
  }
}
