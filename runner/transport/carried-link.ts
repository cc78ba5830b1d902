import type { RowsetReader, RowsetWriter } from '../rows/rowset.js';
import { Wakeup } from '../wakeup.js';
import type { FromCarrier, ToCarrier } from './carrier.js';
import { FrameReader } from './frame-reader.js';
import { FrameWriter } from './frame-writer.js';
import type { Barrier, FragmentLink, RowsetAddress, Stop } from './link.js';

/** A fragment's link over any carrier. What the carrier says goes into `hear`. */
export class CarriedLink implements FragmentLink {
  readonly #send: (message: ToCarrier) => void;
  readonly #writers = new Map<number, FrameWriter>();
  readonly #readers = new Map<number, FrameReader>();
  readonly #passed = new Set<Barrier>();
  readonly #stops: Stop[] = [];
  readonly #stopListeners: ((stop: Stop) => void)[] = [];
  #atBarrier?: Wakeup;

  constructor(send: (message: ToCarrier) => void) {
    this.#send = send;
  }

  openWriter(address: RowsetAddress, signal: AbortSignal): RowsetWriter {
    const { id: rowset, readerFragment: to } = address;
    const sendFrame = (sequence: number, bytes: Uint8Array) =>
      this.#send({ kind: 'frame', rowset, to, sequence, bytes });
    const writer = new FrameWriter(address.capacity, sendFrame, signal);
    this.#writers.set(rowset, writer);
    return writer;
  }

  openReader({ id: rowset, writerFragment: to }: RowsetAddress, signal: AbortSignal): RowsetReader {
    const grant = (frames: number) => this.#send({ kind: 'credit', rowset, to, frames });
    const reader = new FrameReader(grant, signal);
    this.#readers.set(rowset, reader);
    return reader;
  }

  async reach(barrier: Barrier, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.#atBarrier = new Wakeup(signal);
    this.#send({ kind: 'reach', barrier });
    await this.#atBarrier.until(() => this.#passed.has(barrier));
  }

  announceStop(stop: Stop): void {
    this.#send({ kind: 'stop', stop });
  }

  onStop(listener: (stop: Stop) => void): void {
    this.#stopListeners.push(listener);
    for (const stop of this.#stops) listener(stop);
  }

  hear(message: FromCarrier): void {
    switch (message.kind) {
      case 'frame':
        return this.#readers.get(message.rowset)?.accept(message.bytes);
      case 'credit':
        return this.#writers.get(message.rowset)?.credit(message.frames);
      case 'passed':
        this.#passed.add(message.barrier);
        return this.#atBarrier?.notify();
      case 'stop':
        this.#stops.push(message.stop);
        for (const listener of this.#stopListeners) listener(message.stop);
    }
  }
}
