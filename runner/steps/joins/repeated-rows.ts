import type { SpillFile } from '../../files/spill-file.js';
import { BATCH_ROWS, type Batch } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import type { Input, Step } from '../../transformation/step.js';
import { RowStore } from '../groups/row-store.js';

const BYTES_IN_MEMORY = 32 * 1024 * 1024;

/** A whole stream that can be read many times. What does not fit in memory stays on disk. */
export class RepeatedRows {
  readonly layout: Layout;
  length = 0;
  readonly #held: Batch[] = [];
  #heldBytes = 0;
  #file?: SpillFile;

  private constructor(layout: Layout) {
    this.layout = layout;
  }

  static async read(step: Step, input: Input): Promise<RepeatedRows> {
    const rows = new RepeatedRows(await input.layout());
    step.run.onClose(() => rows.#file?.close());
    let block = new RowStore(rows.layout);
    for await (const batch of input) {
      block.append(batch);
      if (block.length < BATCH_ROWS) continue;
      await rows.#add(block);
      block = new RowStore(rows.layout);
    }
    if (block.length > 0) await rows.#add(block);
    return rows;
  }

  /** A stream that fits in one batch is one block. */
  async *blocks(): AsyncGenerator<Batch> {
    yield* this.#held;
    const file = this.#file;
    for (let index = 0; file && index < file.batchCount; index++) yield await file.read(index);
  }

  async #add(block: RowStore): Promise<void> {
    this.length += block.length;
    if (this.#heldBytes < BYTES_IN_MEMORY) {
      this.#heldBytes += block.bytes;
      this.#held.push(block.toBatch());
      return;
    }
    this.#file ??= await (await import('../../files/spill-file.js')).SpillFile.create();
    await this.#file.append(block.toBatch());
  }
}
