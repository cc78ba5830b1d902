import { Batch, type Row } from '../../rows/batch.js';
import { RowGatherer } from '../../rows/gather.js';
import { Layout } from '../../rows/layout.js';
import type { Step } from '../../transformation/step.js';

/** Builds output rows of some fields of an input row, left undecoded, and then new values. */
export class SummaryRows {
  readonly #step: Step;
  readonly #layout: Layout;
  readonly #kept: readonly number[];
  readonly #keptLayout: Layout;
  readonly #gatherer: RowGatherer;
  #source?: { whole: Batch; kept: Batch };
  #added: Row[] = [];

  /** `kept` gives the positions in the input of the first fields of `layout`. */
  constructor(step: Step, layout: Layout, kept: readonly number[]) {
    this.#step = step;
    this.#layout = layout;
    this.#kept = kept;
    this.#keptLayout = new Layout(layout.fields.slice(0, kept.length));
    this.#gatherer = new RowGatherer(this.#keptLayout);
  }

  add(batch: Batch, row: number, added: Row): void {
    if (this.#source?.whole !== batch) {
      const columns = this.#kept.map((index) => batch.columns[index]);
      this.#source = { whole: batch, kept: new Batch(this.#keptLayout, columns, batch.length) };
    }
    this.#gatherer.add(this.#source.kept, row);
    this.#added.push(added);
  }

  async flush(): Promise<void> {
    if (this.#added.length === 0) return;
    const addedLayout = new Layout(this.#layout.fields.slice(this.#kept.length));
    const { columns } = Batch.fromRows(addedLayout, this.#added);
    this.#added = [];
    await this.#step.output.send(this.#gatherer.drain().extend(this.#layout, columns));
  }
}

/** The positions of the fields that remain without some. */
export function positionsWithout(layout: Layout, removed: readonly number[]): number[] {
  return [...layout.fields.keys()].filter((index) => !removed.includes(index));
}
