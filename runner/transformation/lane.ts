import { BatchQueue } from '../files/batch-queue.js';
import type { Batch } from '../rows/batch.js';
import type { Layout } from '../rows/layout.js';
import type { RowsetReader } from '../rows/rowset.js';
import type { Wakeup } from '../wakeup.js';
import type { RowsetPlan } from './plan.js';

/** The reading end of one rowset, which can be read ahead without waiting for it. */
export class Lane {
  /** The name of the step that writes it. */
  readonly source: string;
  layout?: Layout;
  readonly #reader: RowsetReader;
  readonly #spills: boolean;
  readonly #changed: Wakeup;
  readonly #queue: BatchQueue;
  #state: 'idle' | 'reading' | 'ended' = 'idle';
  #error?: Error;

  constructor(source: string, reader: RowsetReader, plan: RowsetPlan, changed: Wakeup) {
    this.source = source;
    this.#reader = reader;
    this.#spills = plan.spills;
    this.#changed = changed;
    this.#queue = new BatchQueue(plan.capacity);
  }

  get hasBatch(): boolean {
    return !this.#queue.isEmpty;
  }

  get isDrained(): boolean {
    return this.#state === 'ended' && !this.hasBatch;
  }

  /** Asks for a batch if there is none. */
  want(): void {
    if (!this.hasBatch) this.#read();
  }

  /** Keeps the writer going while the step waits elsewhere, if waiting could deadlock. */
  relieve(): void {
    if (this.#spills) this.#read();
  }

  take(): Promise<Batch | undefined> {
    return this.#queue.shift();
  }

  close(): Promise<void> {
    return this.#queue.close();
  }

  #read(): void {
    if (this.#error) throw this.#error;
    if (this.#state !== 'idle') return;
    this.#state = 'reading';
    void this.#receive()
      .catch((error: Error) => (this.#error = error))
      .finally(() => this.#changed.notify());
  }

  async #receive(): Promise<void> {
    const batch = await this.#reader.read();
    this.layout ??= batch?.layout;
    if (batch && batch.length > 0) await this.#queue.push(batch);
    this.#state = batch ? 'idle' : 'ended';
  }
}
