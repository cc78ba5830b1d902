import { Batch, BATCH_ROWS } from '../../rows/batch.js';
import { RowGatherer } from '../../rows/gather.js';
import { Layout } from '../../rows/layout.js';
import type { Step } from '../../transformation/step.js';
import type { RowAt } from './sorted/cursor.js';

export function joinLayouts(layouts: readonly Layout[]): Layout {
  return Layout.EMPTY.append(layouts.flatMap((layout) => layout.fields));
}

/** Builds output rows from one row of each of several streams, side by side. */
export class JoinedRows {
  readonly #step: Step;
  readonly #layout: Layout;
  readonly #sides: RowGatherer[];

  constructor(step: Step, layouts: readonly Layout[]) {
    this.#step = step;
    this.#layout = joinLayouts(layouts);
    this.#sides = layouts.map((layout) => new RowGatherer(layout));
  }

  get isFull(): boolean {
    return this.#sides[0].length >= BATCH_ROWS;
  }

  /** Each side must be set once for each output row. With no row, its fields are null. */
  set(side: number, source: RowAt | undefined): void {
    if (source) this.#sides[side].add(source.batch, source.row);
    else this.#sides[side].addNulls();
  }

  async flush(): Promise<void> {
    const parts = this.#sides.map((side) => side.drain());
    const columns = parts.flatMap((part) => part.columns);
    await this.#step.output.send(new Batch(this.#layout, columns, parts[0].length));
  }
}
