import { failed } from '../errors.js';
import { sameName } from '../kettle/transformation.js';
import { Batch, BATCH_ROWS, type Row } from '../rows/batch.js';
import type { Layout } from '../rows/layout.js';
import { copyTo, Dealer, type HopWriter, type Outlet } from './hop-writer.js';
import type { StepMetrics } from './outcome.js';
import type { Output, RowWriter } from './step.js';

export interface OutputParts {
  hops: HopWriter[];
  distributes: boolean;
  metrics: StepMetrics;
  /** Sees each row once, before it is sent. It throws if the step must halt. */
  observe: (batch: Batch) => Promise<void>;
}

/** All the rowsets that one step copy writes, the error hop apart. */
export class Outputs implements Output {
  readonly targets: string[];
  readonly #parts: OutputParts;
  readonly #outlets: Outlet[];
  readonly #dealer: Dealer;
  readonly #rowWriters: RowWriter[] = [];
  #announced?: Layout;

  constructor(parts: OutputParts) {
    this.#parts = parts;
    this.targets = parts.hops.map((hop) => hop.target);
    this.#outlets = parts.hops.flatMap((hop) => hop.outlets);
    this.#dealer = new Dealer(this.#outlets);
  }

  async send(batch: Batch): Promise<void> {
    const { hops, distributes, metrics } = this.#parts;
    await this.#deliver(batch, async () => {
      let times = 1;
      if (hops.some((hop) => hop.partitioning)) {
        for (const hop of hops) await hop.write(batch);
      } else if (distributes) {
        await this.#dealer.deal(batch);
      } else {
        await copyTo(this.#outlets, batch);
        times = Math.max(1, this.#outlets.length);
      }
      metrics.written += batch.length * times;
    });
  }

  async sendTo(target: string, batch: Batch): Promise<void> {
    const hop = this.#hopTo(target);
    await this.#deliver(batch, () => this.#write(hop, batch));
  }

  async route(
    batch: Batch,
    destinations: readonly (readonly string[])[],
    choices: ArrayLike<number>,
  ): Promise<void> {
    const hopsByChoice = destinations.map((targets) => targets.map((one) => this.#hopTo(one)));
    const shares = new Map(this.#parts.hops.map((hop): [HopWriter, number[]] => [hop, []]));
    const sharesByChoice = hopsByChoice.map((hops) => hops.map((hop) => shares.get(hop)!));
    const sent = batch.filter((row) => choices[row] >= 0 && destinations[choices[row]].length > 0);
    for (let row = 0; row < batch.length; row++) {
      if (choices[row] < 0) continue;
      for (const share of sharesByChoice[choices[row]]) share.push(row);
    }
    await this.#deliver(sent, async () => {
      for (const [hop, share] of shares) {
        if (share.length > 0) await this.#write(hop, batch.take(share));
      }
    });
  }

  rows(layout: Layout, target?: string): RowWriter {
    const writer = new BatchingRowWriter(layout, (batch) =>
      target === undefined ? this.send(batch) : this.sendTo(target, batch),
    );
    this.#rowWriters.push(writer);
    return writer;
  }

  async flush(): Promise<void> {
    for (const writer of this.#rowWriters) await writer.flush();
  }

  async end(layoutIfEmpty: () => Promise<Layout>): Promise<void> {
    if (this.#outlets.length === 0) return;
    const layout = this.#announced ?? (await layoutIfEmpty());
    for (const outlet of this.#outlets) await outlet.end(layout);
  }

  async #deliver(batch: Batch, write: () => Promise<void>): Promise<void> {
    this.#announced = batch.layout;
    if (batch.length === 0) return;
    await this.#parts.observe(batch);
    const began = performance.now();
    const { metrics } = this.#parts;
    metrics.waiting = 'output';
    await write();
    metrics.waiting = undefined;
    metrics.blockedSeconds += (performance.now() - began) / 1000;
  }

  async #write(hop: HopWriter, batch: Batch): Promise<void> {
    await hop.write(batch);
    this.#parts.metrics.written += batch.length;
  }

  #hopTo(target: string): HopWriter {
    const hop = this.#parts.hops.find((one) => sameName(one.target, target));
    if (!hop) throw failed(`it sends rows to "${target}", but no enabled hop leads there`);
    return hop;
  }
}

class BatchingRowWriter implements RowWriter {
  readonly #layout: Layout;
  readonly #send: (batch: Batch) => Promise<void>;
  #rows: Row[] = [];

  constructor(layout: Layout, send: (batch: Batch) => Promise<void>) {
    this.#layout = layout;
    this.#send = send;
  }

  get isFull(): boolean {
    return this.#rows.length >= BATCH_ROWS;
  }

  add(row: Row): void {
    this.#rows.push(row);
  }

  async flush(): Promise<void> {
    if (this.#rows.length === 0) return;
    const batch = Batch.fromRows(this.#layout, this.#rows);
    this.#rows = [];
    await this.#send(batch);
  }
}
