import type { RowsetReader, RowsetWriter } from '../rows/rowset.js';
import type { FragmentLink } from '../transport/link.js';
import { MemoryRowset } from '../transport/memory-rowset.js';
import { Wakeup } from '../wakeup.js';
import { HopWriter, Outlet } from './hop-writer.js';
import { Lane } from './lane.js';
import type { Plan, RowsetPlan } from './plan.js';
import type { StepCopy } from './wiring.js';

/** The ends of the rowsets that one step copy holds. */
export interface Ports {
  lanes: Lane[];
  hops: HopWriter[];
  /** Notified when a lane changes. */
  changed: Wakeup;
  /** How full the fullest rowset that it writes is, from 0 to 1. */
  outputFill: () => number;
}

/** Opens a fragment's rowsets: in memory where both ends are in it, else through the link. */
export class PortOpener {
  readonly #plan: Plan;
  readonly #link: FragmentLink | undefined;
  readonly #signal: AbortSignal;
  readonly #inMemory = new Map<number, MemoryRowset>();

  constructor(plan: Plan, link: FragmentLink | undefined, signal: AbortSignal) {
    this.#plan = plan;
    this.#link = link;
    this.#signal = signal;
  }

  open(copy: StepCopy): Ports {
    const { copies, rowsets } = this.#plan;
    const changed = new Wakeup(this.#signal);
    const lanes = rowsets
      .filter((rowset) => rowset.reader === copy.id)
      .map((rowset) => new Lane(copies[rowset.writer].step, this.#reader(rowset), rowset, changed));

    const outgoing = rowsets.filter((rowset) => rowset.writer === copy.id);
    const targets = new Set(outgoing.map((rowset) => copies[rowset.reader].step));
    const writers = new Map(outgoing.map((rowset) => [rowset, this.#writer(rowset)]));
    const hops = [...targets].map((target) => {
      const own = outgoing.filter((rowset) => copies[rowset.reader].step === target);
      const outlets = own.map((rowset) => new Outlet(writers.get(rowset)!, rowset.capacity));
      return new HopWriter(target, outlets, own[0].partitioning);
    });
    const fills = () => [...writers.values()].map((writer) => writer.fill);
    return { lanes, hops, changed, outputFill: () => Math.min(1, Math.max(0, ...fills())) };
  }

  #reader(rowset: RowsetPlan): RowsetReader {
    return this.#linkFor(rowset)?.openReader(rowset, this.#signal) ?? this.#memory(rowset);
  }

  #writer(rowset: RowsetPlan): RowsetWriter {
    return this.#linkFor(rowset)?.openWriter(rowset, this.#signal) ?? this.#memory(rowset);
  }

  #linkFor(rowset: RowsetPlan): FragmentLink | undefined {
    return rowset.writerFragment === rowset.readerFragment ? undefined : this.#link;
  }

  #memory({ id, capacity }: RowsetPlan): MemoryRowset {
    const rowset = this.#inMemory.get(id) ?? new MemoryRowset(capacity, this.#signal);
    this.#inMemory.set(id, rowset);
    return rowset;
  }
}
