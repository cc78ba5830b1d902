import type { Batch } from '../rows/batch.js';
import type { RowsetReader, RowsetWriter } from '../rows/rowset.js';
import { Wakeup } from '../wakeup.js';

/** A rowset between two step copies of one fragment. */
export class MemoryRowset implements RowsetReader, RowsetWriter {
  readonly #capacity: number;
  readonly #changed: Wakeup;
  readonly #batches: Batch[] = [];
  #rows = 0;
  #ended = false;

  constructor(capacity: number, signal: AbortSignal) {
    this.#capacity = capacity;
    this.#changed = new Wakeup(signal);
  }

  get fill(): number {
    return this.#rows / this.#capacity;
  }

  async write(batch: Batch): Promise<void> {
    await this.#changed.until(
      () => this.#rows === 0 || this.#rows + batch.length <= this.#capacity,
    );
    this.#batches.push(batch);
    this.#rows += batch.length;
    this.#changed.notify();
  }

  end(): Promise<void> {
    this.#ended = true;
    this.#changed.notify();
    return Promise.resolve();
  }

  async read(): Promise<Batch | undefined> {
    await this.#changed.until(() => this.#batches.length > 0 || this.#ended);
    const batch = this.#batches.shift();
    this.#rows -= batch?.length ?? 0;
    this.#changed.notify();
    return batch;
  }
}
