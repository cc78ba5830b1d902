import { setImmediate } from 'node:timers/promises';
import { failed } from '../errors.js';
import { sameName } from '../kettle/transformation.js';
import type { Batch } from '../rows/batch.js';
import { conform } from '../rows/conform.js';
import { Layout } from '../rows/layout.js';
import type { Wakeup } from '../wakeup.js';
import type { Lane } from './lane.js';
import type { StepMetrics } from './outcome.js';
import type { Input } from './step.js';

/** All the rowsets that one step copy reads. */
export class Inputs {
  readonly main: Input;
  readonly #lanes: Lane[];
  readonly #named: Map<string, Input>;
  readonly #changed: Wakeup;
  readonly #metrics: StepMetrics;
  readonly #flushOutput: () => Promise<void>;
  readonly #firstRowNumbers = new WeakMap<Batch, number>();

  constructor(parts: {
    lanes: Lane[];
    infoInputs: readonly string[];
    changed: Wakeup;
    metrics: StepMetrics;
    flushOutput: () => Promise<void>;
  }) {
    const { lanes, infoInputs } = parts;
    this.#lanes = lanes;
    this.#changed = parts.changed;
    this.#metrics = parts.metrics;
    this.#flushOutput = parts.flushOutput;
    const from = (step: string) => lanes.filter((lane) => sameName(lane.source, step));
    const apart = new Set(infoInputs.flatMap(from));
    const mainLanes = lanes.filter((lane) => !apart.has(lane));
    this.main = new MergedInput(mainLanes, this);
    this.#named = new Map(
      infoInputs.map((step) => [step.toLowerCase(), new MergedInput(from(step), this)]),
    );
  }

  get connected(): boolean {
    return this.#lanes.length > 0;
  }

  from(step: string): Input {
    const input = this.#named.get(step.toLowerCase());
    if (!input?.connected)
      throw failed(`it reads from "${step}", but no enabled hop leads from it`);
    return input;
  }

  /** Undefined where no hop leads from the step. */
  async layoutOf(step: string): Promise<Layout | undefined> {
    return this.#named.get(step.toLowerCase())?.layout();
  }

  /** The row's position in its input, from 1. */
  rowNumber(batch: Batch, row: number): number | undefined {
    const first = this.#firstRowNumbers.get(batch);
    return first === undefined ? undefined : first + row;
  }

  noteRead(batch: Batch, firstRowNumber: number): void {
    this.#metrics.read += batch.length;
    this.#firstRowNumbers.set(batch, firstRowNumber);
  }

  /** Waits for `isReady`, reading the wanted lanes and keeping the others from deadlocking. */
  async wait(wanted: readonly Lane[], isReady: () => boolean): Promise<void> {
    await this.#flushOutput();
    const began = performance.now();
    this.#metrics.waiting = 'input';
    await this.#changed.until(() => {
      if (isReady()) return true;
      for (const lane of this.#lanes) {
        if (wanted.includes(lane)) lane.want();
        else lane.relieve();
      }
      return false;
    });
    this.#metrics.waiting = undefined;
    this.#metrics.starvedSeconds += (performance.now() - began) / 1000;
  }

  /** Drops what the step left unread, so that its writers can end. */
  async discardRest(): Promise<void> {
    const lanes = this.#lanes;
    while (!lanes.every((lane) => lane.isDrained)) {
      await this.wait(lanes, () => isReadable(lanes));
      await Promise.all(lanes.map((lane) => lane.take()));
    }
  }
}

function isReadable(lanes: readonly Lane[]): boolean {
  return lanes.some((lane) => lane.hasBatch) || lanes.every((lane) => lane.isDrained);
}

class MergedInput implements Input {
  readonly #lanes: Lane[];
  readonly #inputs: Inputs;
  #layout?: Layout;
  #rowsRead = 0;

  constructor(lanes: Lane[], inputs: Inputs) {
    this.#lanes = lanes;
    this.#inputs = inputs;
  }

  get connected(): boolean {
    return this.#lanes.length > 0;
  }

  async next(): Promise<Batch | undefined> {
    const batch = await this.#receive();
    if (!batch) return undefined;
    this.#inputs.noteRead(batch, this.#rowsRead + 1);
    this.#rowsRead += batch.length;
    return batch;
  }

  readAhead(): void {
    for (const lane of this.#lanes) lane.want();
  }

  async hasRows(): Promise<boolean> {
    this.#layout ??= (await this.#readyLane())?.layout;
    return this.#layout !== undefined;
  }

  async layout(): Promise<Layout> {
    await this.hasRows();
    const declared = this.#lanes.map((lane) => lane.layout).find((layout) => layout?.size);
    return this.#layout ?? declared ?? Layout.EMPTY;
  }

  apart(): Input[] {
    return this.#lanes.map((lane) => new MergedInput([lane], this.#inputs));
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Batch> {
    for (let batch = await this.next(); batch; batch = await this.next()) yield batch;
  }

  /** Undefined once all are drained. */
  async #readyLane(): Promise<Lane | undefined> {
    const lanes = this.#lanes;
    await this.#inputs.wait(lanes, () => isReadable(lanes));
    // Like Kettle, give the lane whose turn it is a moment, so that short inputs merge in hop order.
    if (lanes.find((lane) => !lane.isDrained)?.hasBatch === false) await setImmediate();
    return lanes.find((lane) => lane.hasBatch);
  }

  async #receive(): Promise<Batch | undefined> {
    const lane = await this.#readyLane();
    if (!lane) return undefined;
    // The lane goes to the back, so that a busy one does not starve the others.
    this.#lanes.push(...this.#lanes.splice(this.#lanes.indexOf(lane), 1));
    const batch = (await lane.take())!;
    return conform(batch, (this.#layout ??= batch.layout));
  }
}
