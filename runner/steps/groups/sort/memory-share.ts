import os from 'node:os';
import { isMainThread } from 'node:worker_threads';
import { failed } from '../../../errors.js';
import type { Step } from '../../../transformation/step.js';

const MiB = 1024 * 1024;
const VARIABLE = 'SAMOVAR_SORT_MEMORY_MB';
const GREATEST_DEFAULT = 1024 * MiB;

let openShares = 0;

/** One sort's part of the memory that all the running sorts of a process may fill. */
export class MemoryShare {
  readonly #budget: number;
  readonly #leastSharers: number;

  constructor({ variables, copy, run }: Step) {
    this.#budget = budgetOf(variables.get(VARIABLE) || process.env[VARIABLE]);
    // Sorts on other threads cannot be counted as they come and go, so each has a fixed part.
    const sorts = run.transformation.steps.filter(({ type }) => type === 'SortRows').length;
    this.#leastSharers = copy.count * (isMainThread ? 1 : sorts);
    openShares++;
  }

  get bytes(): number {
    return this.#budget / Math.max(openShares, this.#leastSharers);
  }

  close(): void {
    openShares--;
  }
}

function budgetOf(setting: string | undefined): number {
  if (setting) {
    if (Number(setting) > 0) return Number(setting) * MiB;
    throw failed(`${VARIABLE} is "${setting}", and must be a number above 0`);
  }
  const limit = Math.min(process.constrainedMemory() || Infinity, os.totalmem());
  // Growing arrays, and garbage not yet collected, take as much again as the rows do.
  return Math.min(limit / 5, GREATEST_DEFAULT);
}
