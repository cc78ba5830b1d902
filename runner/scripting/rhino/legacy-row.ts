import { equalsIgnoringCase } from '../../values/text.js';
import { checkedIndex, stringOf } from '../java/values.js';
import type { LegacyValue } from './legacy-value.js';

/** `row` in compatibility mode. */
export class LegacyRow {
  readonly #values: LegacyValue[];

  constructor(values: LegacyValue[]) {
    this.#values = values;
  }

  size(): number {
    return this.#values.length;
  }

  getValue(index: unknown): LegacyValue {
    return this.#values[checkedIndex(index, this.size())];
  }

  searchValueIndex(name: unknown): number {
    return this.#values.findIndex((value) => equalsIgnoringCase(value.getName(), stringOf(name)));
  }

  searchValue(name: unknown): LegacyValue | null {
    return this.#values[this.searchValueIndex(name)] ?? null;
  }

  getString(name: unknown, fallback: unknown): unknown {
    return this.searchValue(name)?.getString() ?? fallback;
  }

  getFieldNames(): string[] {
    return this.#values.map((value) => value.getName());
  }
}
