import { BatchQueue } from '../../../files/batch-queue.js';
import type { Batch } from '../../../rows/batch.js';
import { ValueColumn } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';
import type { Value } from '../../../values/types.js';
import type { GroupReader } from '../keys/read-groups.js';
import type { Accumulator } from './accumulators.js';
import type { BoundAggregate } from './aggregation.js';
import { OpenGroup } from './open-group.js';

const ROWS_IN_MEMORY = 50_000;

export interface Annotation extends BoundAggregate {
  /** Whether a row gets the result up to itself, and not that of its whole group. */
  isRunning: boolean;
}

interface ClosedGroup {
  /** The number of rows in the stream up to its end. */
  end: number;
  /** One for each annotation; those of running ones are not used. */
  results: Value[];
}

/** Holds each batch back until all its groups are closed, then adds their aggregates to it. */
export class AnnotatedRows implements GroupReader {
  readonly #step: Step;
  readonly #layout: Layout;
  readonly #annotations: readonly Annotation[];
  readonly #open: OpenGroup;
  readonly #held = new BatchQueue(ROWS_IN_MEMORY);
  readonly #heldEnds: number[] = [];
  readonly #closed: ClosedGroup[] = [];
  #running: Accumulator[];
  #rowsRead = 0;
  #rowsSent = 0;

  constructor(step: Step, layout: Layout, annotations: readonly Annotation[]) {
    this.#step = step;
    this.#layout = layout;
    this.#annotations = annotations;
    this.#open = new OpenGroup(step, annotations);
    this.#running = annotations.map(({ start }) => start());
    step.run.onClose(() => this.#held.close());
  }

  add(batch: Batch, start: number, end: number): void {
    this.#open.add(batch, start, end);
    this.#rowsRead += end - start;
  }

  close(): void {
    this.#closed.push({ end: this.#rowsRead, results: this.#open.close() });
  }

  async flush(batch?: Batch): Promise<void> {
    if (batch) {
      await this.#held.push(batch);
      this.#heldEnds.push(this.#rowsRead);
    }
    const closedRows = this.#closed.at(-1)?.end ?? 0;
    while (this.#heldEnds.length > 0 && this.#heldEnds[0] <= closedRows) {
      this.#heldEnds.shift();
      await this.#step.output.send(this.#annotate((await this.#held.shift())!));
    }
  }

  #annotate(batch: Batch): Batch {
    const annotations = this.#annotations;
    const subjects = annotations.map(({ columnOf }) => columnOf(batch));
    const added = annotations.map(() => new Array<Value>(batch.length));
    let group = 0;
    for (let row = 0; row < batch.length; row++) {
      const { end, results } = this.#closed[group];
      for (let i = 0; i < annotations.length; i++) {
        if (annotations[i].isRunning) this.#running[i].add(subjects[i].get(row));
        added[i][row] = annotations[i].isRunning ? this.#running[i].result() : results[i];
      }
      if (++this.#rowsSent < end) continue;
      group++;
      this.#running = annotations.map(({ start }) => start());
    }
    this.#closed.splice(0, group);
    const columns = added.map((values) => new ValueColumn(values));
    return batch.extend(this.#layout, columns);
  }
}
