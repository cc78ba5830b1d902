import { failed } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';
import { BytesColumn, type Column } from '../../../rows/column.js';
import { compileValueKey, type Key } from '../../../values/keys.js';
import type { Field, Value } from '../../../values/types.js';
import { withRoom } from '../with-room.js';
import { TextCache } from './text-cache.js';

export const ABSENT = -1;

/** Below this many rows, a cache costs more than it saves. */
const CACHE_FROM_ROWS = 256;

/** Whole numbers below this, as most ids are, index an array, which is several times faster. */
const SMALL_KEYS = 1 << 22;

function isSmall(key: Key): key is number {
  return typeof key === 'number' && (key & (SMALL_KEYS - 1)) === key;
}

/** Numbers distinct keys from 0, in the order in which they come. */
class Numbering {
  readonly #ids = new Map<Key, number>();
  /** Each id plus one, so that 0 is ABSENT. */
  #smallIds = new Int32Array();
  #count = 0;

  find(key: Key): number {
    if (!isSmall(key)) return this.#ids.get(key) ?? ABSENT;
    return key < this.#smallIds.length ? this.#smallIds[key] - 1 : ABSENT;
  }

  add(key: Key): number {
    const known = this.find(key);
    if (known !== ABSENT) return known;
    if (this.#count === LIMITS.distinctKeys) {
      throw failed(`it must hold more than the limit of ${this.#count} distinct keys in memory`);
    }
    if (isSmall(key)) {
      this.#smallIds = withRoom(this.#smallIds, key + 1);
      this.#smallIds[key] = this.#count + 1;
    } else {
      this.#ids.set(key, this.#count);
    }
    return this.#count++;
  }
}

/** Gives each row of a column a number that depends on its value alone. */
export function compileColumnNumbers(
  numberOf: (value: Value) => number,
): (column: Column) => Int32Array {
  let cache: TextCache | undefined;
  return (column) => {
    if (column instanceof BytesColumn && column.length >= CACHE_FROM_ROWS) {
      return (cache ??= new TextCache()).map(column, numberOf);
    }
    const numbers = new Int32Array(column.length);
    for (let row = 0; row < numbers.length; row++) numbers[row] = numberOf(column.get(row));
    return numbers;
  };
}

/** Gives the id of each row's key. The columns are those of the key's fields. */
export type KeyReader = (columns: readonly Column[], length: number) => Int32Array;

/** Numbers the distinct keys of one or more fields from 0, in the order in which they come. */
export class KeyIndex {
  readonly add: KeyReader;
  readonly #parts: { keyOf: (value: Value) => Key; values: Numbering; prefixes: Numbering }[];

  constructor(fields: readonly Field[], toKey = compileValueKey) {
    this.#parts = fields.map((field) => ({
      keyOf: toKey(field),
      values: new Numbering(),
      prefixes: new Numbering(),
    }));
    this.add = this.#compile((numbering, key) => numbering.add(key), []);
  }

  /** Gives ABSENT for an unknown key, and is for use once all keys are added. */
  compileFinder(conversions: readonly (((value: Value) => Value) | undefined)[]): KeyReader {
    return this.#compile((numbering, key) => numbering.find(key), conversions);
  }

  #compile(
    idOf: (numbering: Numbering, key: Key) => number,
    conversions: readonly (((value: Value) => Value) | undefined)[],
  ): KeyReader {
    const readers = this.#parts.map(({ keyOf, values }, part) => {
      const convert = conversions.at(part);
      return compileColumnNumbers((value) => idOf(values, keyOf(convert ? convert(value) : value)));
    });
    return (columns, length) => {
      const [ids = new Int32Array(length), ...rest] = readers.map((read, i) => read(columns[i]));
      rest.forEach((next, index) => {
        const { prefixes } = this.#parts[index + 1];
        for (let row = 0; row < length; row++) {
          const isAbsent = ids[row] === ABSENT || next[row] === ABSENT;
          ids[row] = isAbsent ? ABSENT : idOf(prefixes, next[row] * LIMITS.distinctKeys + ids[row]);
        }
      });
      return ids;
    };
  }
}
