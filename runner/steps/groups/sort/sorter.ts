import type { SpillFile } from '../../../files/spill-file.js';
import { BATCH_ROWS, type Batch } from '../../../rows/batch.js';
import type { Layout } from '../../../rows/layout.js';
import { Cursor } from '../../joins/sorted/cursor.js';
import { mergeSorted } from '../../joins/sorted/merge.js';
import type { KeyFields } from '../keys/key-fields.js';
import { RowStore } from '../row-store.js';
import { clusterRows } from './cluster.js';
import type { MemoryShare } from './memory-share.js';
import { sortedOrder } from './order.js';

/** For its position, rank and key while it is being sorted. */
const WORKING_BYTES_OF_ROW = 32;
/** What the key index and a column of text can hold, with room to spare. */
const GREATEST_RUN = { rows: 8_000_000, bytes: 2 ** 30 };
const RUNS_MERGED_AT_ONCE = 64;

/** Sorted rows in the spill file, as a range of its batches. */
interface SortedRun {
  start: number;
  end: number;
}

/** A stable sort of any number of rows. It can be used again once its rows are drained. */
export class Sorter {
  readonly #layout: Layout;
  readonly #key: KeyFields;
  readonly #memory: MemoryShare;
  readonly #createFile: () => Promise<SpillFile>;
  #store: RowStore;
  #file?: SpillFile;
  #runs: SortedRun[] = [];
  #blockRows = BATCH_ROWS;

  constructor(
    layout: Layout,
    key: KeyFields,
    memory: MemoryShare,
    createFile: () => Promise<SpillFile>,
  ) {
    this.#layout = layout;
    this.#key = key;
    this.#memory = memory;
    this.#createFile = createFile;
    this.#store = new RowStore(layout);
  }

  async add(batch: Batch): Promise<void> {
    this.#store.append(batch);
    const { length } = this.#store;
    const bytes = this.#store.bytes + length * WORKING_BYTES_OF_ROW;
    const room = Math.min(this.#memory.bytes, GREATEST_RUN.bytes);
    if (bytes < room && length < GREATEST_RUN.rows) return;
    // A merge holds a block of each run, and those must fit in memory together.
    const fitting = Math.ceil(length / RUNS_MERGED_AT_ONCE / 2);
    this.#blockRows = Math.min(BATCH_ROWS, fitting);
    await this.#spillHeldRows();
  }

  async *drain(): AsyncGenerator<Batch, void> {
    if (this.#runs.length === 0) return yield* this.#sortHeldRows(BATCH_ROWS);
    await this.#spillHeldRows();
    while (this.#runs.length > RUNS_MERGED_AT_ONCE) await this.#mergeToLongerRuns();
    yield* this.#merge(this.#runs.splice(0), BATCH_ROWS);
    await this.close();
  }

  async close(): Promise<void> {
    await this.#file?.close();
    this.#file = undefined;
  }

  *#sortHeldRows(blockRows: number): Generator<Batch, void> {
    const held = this.#store.toBatch();
    this.#store = new RowStore(this.#layout);
    const order = sortedOrder(this.#key.fields, this.#key.columnsOf(held), held.length);
    const rows = clusterRows(held, order);
    for (let start = 0; start < order.length; start += blockRows) {
      yield rows.take(order.subarray(start, start + blockRows));
    }
  }

  #spillHeldRows(): Promise<void> {
    return this.#writeRun(this.#sortHeldRows(this.#blockRows));
  }

  async #writeRun(blocks: Iterable<Batch> | AsyncIterable<Batch>): Promise<void> {
    const file = (this.#file ??= await this.#createFile());
    const start = file.batchCount;
    for await (const block of blocks) await file.append(block);
    this.#runs.push({ start, end: file.batchCount });
  }

  async #mergeToLongerRuns(): Promise<void> {
    const runs = this.#runs.splice(0);
    while (runs.length > 0) {
      await this.#writeRun(this.#merge(runs.splice(0, RUNS_MERGED_AT_ONCE), this.#blockRows));
    }
  }

  async *#merge(runs: SortedRun[], batchRows: number): AsyncGenerator<Batch> {
    const cursors = runs.map(({ start, end }) => {
      const next = async () => (start < end ? this.#file!.read(start++) : undefined);
      return new Cursor({ next }, this.#key);
    });
    for (const cursor of cursors) await cursor.load();
    yield* mergeSorted(cursors, this.#layout, { stable: true, batchRows });
  }
}
