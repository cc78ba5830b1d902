import { locate } from '../errors.js';
import type { Partitioning } from '../kettle/transformation.js';
import { Batch } from '../rows/batch.js';
import { conform } from '../rows/conform.js';
import type { Layout } from '../rows/layout.js';
import type { RowsetWriter } from '../rows/rowset.js';
import { compileHashCode } from '../values/keys.js';
import type { Field, Value } from '../values/types.js';

/** The writing end of one rowset: it keeps to one layout, and to batches that fit. */
export class Outlet {
  readonly #writer: RowsetWriter;
  readonly #capacity: number;
  #layout?: Layout;

  constructor(writer: RowsetWriter, capacity: number) {
    this.#writer = writer;
    this.#capacity = capacity;
  }

  async write(batch: Batch): Promise<void> {
    if (batch.length === 0) return;
    const conformed = conform(batch, (this.#layout ??= batch.layout));
    for (let start = 0; start < batch.length; start += this.#capacity) {
      await this.#writer.write(conformed.slice(start, start + this.#capacity));
    }
  }

  async end(layoutIfEmpty: Layout): Promise<void> {
    if (!this.#layout) await this.#writer.write(Batch.empty(layoutIfEmpty));
    await this.#writer.end();
  }
}

/** Deals rows in turn, one at a time, as Kettle's "distribute" does. */
export class Dealer {
  readonly #outlets: readonly Outlet[];
  #turn = 0;

  constructor(outlets: readonly Outlet[]) {
    this.#outlets = outlets;
  }

  async deal(batch: Batch): Promise<void> {
    const count = this.#outlets.length;
    if (count <= 1) return this.#outlets.at(0)?.write(batch);
    const turn = this.#turn;
    this.#turn = (turn + batch.length) % count;
    await scatter(batch, this.#outlets, (row) => (turn + row) % count);
  }
}

/** The rowsets from one step copy to the copies of one next step. */
export class HopWriter {
  readonly target: string;
  readonly outlets: readonly Outlet[];
  readonly partitioning?: Partitioning;
  readonly #dealer: Dealer;

  constructor(target: string, outlets: readonly Outlet[], partitioning?: Partitioning) {
    this.target = target;
    this.outlets = outlets;
    this.partitioning = partitioning;
    this.#dealer = new Dealer(outlets);
  }

  /** Gives the target every row: by partition if it has them, else its copies in turn. */
  async write(batch: Batch): Promise<void> {
    if (!this.partitioning) return this.#dealer.deal(batch);
    if (this.partitioning.method === 'Mirror') return copyTo(this.outlets, batch);
    const index = this.#requireKey(batch.layout, this.partitioning.field);
    const partitionOf = compileModPartitioner(batch.layout.fields[index], this.outlets.length);
    await scatter(batch, this.outlets, (row) => partitionOf(batch.columns[index].get(row)));
  }

  #requireKey(layout: Layout, field: string): number {
    try {
      return layout.require(field);
    } catch (error) {
      throw locate(error, { step: this.target });
    }
  }
}

export async function copyTo(outlets: readonly Outlet[], batch: Batch): Promise<void> {
  for (const outlet of outlets) await outlet.write(batch);
}

async function scatter(batch: Batch, outlets: readonly Outlet[], choose: (row: number) => number) {
  const shares = outlets.map((): number[] => []);
  for (let row = 0; row < batch.length; row++) shares[choose(row)].push(row);
  for (const [i, share] of shares.entries()) await outlets[i].write(batch.take(share));
}

function compileModPartitioner(field: Field, count: number): (value: Value) => number {
  const hashCode = compileHashCode(field);
  return (value) => {
    if (field.type !== 'Integer' || value === null) return Math.abs(hashCode(value)) % count;
    const remainder = typeof value === 'bigint' ? value % BigInt(count) : (value as number) % count;
    return Math.abs(Number(remainder));
  };
}
