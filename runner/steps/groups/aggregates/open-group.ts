import type { Batch } from '../../../rows/batch.js';
import type { Step } from '../../../transformation/step.js';
import type { Value } from '../../../values/types.js';
import type { Accumulator } from './accumulators.js';
import type { BoundAggregate } from './aggregation.js';

/** The aggregates of the one group that is being read. */
export class OpenGroup {
  readonly #step: Step;
  readonly #aggregates: readonly BoundAggregate[];
  #accumulators: Accumulator[];

  constructor(step: Step, aggregates: readonly BoundAggregate[]) {
    this.#step = step;
    this.#aggregates = aggregates;
    this.#accumulators = aggregates.map(({ start }) => start());
  }

  /** The batch must be the one last read. */
  add(batch: Batch, start: number, end: number): void {
    let row = start;
    try {
      for (let index = 0; index < this.#accumulators.length; index++) {
        const accumulator = this.#accumulators[index];
        const column = this.#aggregates[index].columnOf(batch);
        for (row = start; row < end; row++) accumulator.add(column.get(row));
      }
    } catch (error) {
      this.#step.reject(batch, row, error);
    }
  }

  /** Gives the results, and opens the next group. */
  close(): Value[] {
    const results = this.#accumulators.map((accumulator) => accumulator.result());
    this.#accumulators = this.#aggregates.map(({ start }) => start());
    return results;
  }
}
