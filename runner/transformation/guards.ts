import { failed } from '../errors.js';
import { sameName } from '../kettle/transformation.js';
import type { RunOptions } from '../options.js';

/** The least number of rows that the step's copies must write together; 0 if it has no guard. */
export function leastRows({ guards = [] }: RunOptions, step: string): number {
  const own = guards.filter((guard) => sameName(guard.step, step));
  return Math.max(0, ...own.map((guard) => guard.minRows ?? 0));
}

/** The greatest share of its table that the step may delete; undefined if it has no guard. */
export function greatestDeleteShare({ guards = [] }: RunOptions, step: string): number | undefined {
  const own = guards.filter((guard) => sameName(guard.step, step));
  const shares = own.flatMap((guard) => guard.maxDeleteShare ?? []);
  return shares.length === 0 ? undefined : Math.min(...shares);
}

/** Counts the rows of a guarded step. Its last copy fails before later steps see the end. */
export class RowCountGuard {
  readonly #least: number;
  #copiesLeft: number;
  #rows = 0;

  constructor(least: number, copies: number) {
    this.#least = least;
    this.#copiesLeft = copies;
  }

  copyEnded(rows: number): void {
    this.#rows += rows;
    if (--this.#copiesLeft === 0 && this.#rows < this.#least) {
      throw failed(`it wrote ${this.#rows} rows, and its guard asks for at least ${this.#least}`);
    }
  }
}
