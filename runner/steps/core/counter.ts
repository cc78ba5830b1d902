import { failed } from '../../errors.js';
import { NumberColumn, ValueColumn, type Column } from '../../rows/column.js';
import { addIntegers, parseInteger, type Integer } from '../../values/integer.js';

export interface CounterSettings {
  start: string;
  increment: string;
  maximum: string;
}

function readLimit(what: string, text: string): Integer {
  const value = parseInteger(text);
  if (value === undefined) throw failed(`its ${what} "${text}" is not a whole number`);
  return value;
}

/** Counts from a start, and goes back to it on passing a maximum that lies ahead of it. */
export class Counter {
  readonly #start: Integer;
  readonly #increment: Integer;
  readonly #maximum: Integer;
  #next: Integer;

  constructor({ start, increment, maximum }: CounterSettings) {
    this.#next = this.#start = readLimit('start', start);
    this.#increment = readLimit('increment', increment);
    this.#maximum = readLimit('maximum', maximum);
  }

  countsLike(other: Counter): boolean {
    const sameEnds = this.#start === other.#start && this.#maximum === other.#maximum;
    return sameEnds && this.#increment === other.#increment;
  }

  take(count: number): Column {
    const start = this.#start;
    const increment = this.#increment;
    // Comparing a number with a bigint is slow, and a safe value never passes such a maximum.
    const maximum = this.#maximum;
    const nearMaximum = Number(maximum);
    const wrapsUp = increment > 0 && maximum > start;
    const wrapsDown = increment < 0 && maximum < start;
    const values = new Array<Integer>(count);
    for (let row = 0; row < count; row++) {
      const next = addIntegers((values[row] = this.#next), increment);
      const end = typeof next === 'number' ? nearMaximum : maximum;
      this.#next = (wrapsUp && next > end) || (wrapsDown && next < end) ? start : next;
    }
    if (!values.every((value) => typeof value === 'number')) return new ValueColumn(values);
    return new NumberColumn(new Float64Array(values), new Uint8Array(count));
  }
}
