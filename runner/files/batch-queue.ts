import type { Batch } from '../rows/batch.js';
import type { SpillFile } from './spill-file.js';

/** A first-in, first-out queue of any length: batches past a number of rows wait on disk. */
export class BatchQueue {
  readonly #rowsInMemoryAtMost: number;
  /** A number is an index in the spill file. */
  readonly #items: (Batch | number)[] = [];
  #rowsInMemory = 0;
  #file?: SpillFile;

  constructor(rowsInMemoryAtMost: number) {
    this.#rowsInMemoryAtMost = rowsInMemoryAtMost;
  }

  get isEmpty(): boolean {
    return this.#items.length === 0;
  }

  /** Calls must not overlap. */
  async push(batch: Batch): Promise<void> {
    if (this.#rowsInMemory < this.#rowsInMemoryAtMost) {
      this.#rowsInMemory += batch.length;
      this.#items.push(batch);
      return;
    }
    this.#file ??= await (await import('./spill-file.js')).SpillFile.create();
    await this.#file.append(batch);
    this.#items.push(this.#file.batchCount - 1);
  }

  async shift(): Promise<Batch | undefined> {
    const item = this.#items.shift();
    if (typeof item === 'number') return this.#file?.read(item);
    this.#rowsInMemory -= item?.length ?? 0;
    return item;
  }

  async close(): Promise<void> {
    await this.#file?.close();
  }
}
