import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import { FrameSchema } from '../../proto/generated/samovar/v1/frame_pb.js';
import { failed } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Batch } from '../rows/batch.js';
import { encodeBatch, encodeLayout } from '../rows/codec.js';
import type { RowsetWriter } from '../rows/rowset.js';
import { Wakeup } from '../wakeup.js';
import { splitLargeBatch } from './split-batch.js';
import { FRAME_BYTES, WINDOW_FRAMES } from './window.js';

type SendFrame = (sequence: number, bytes: Uint8Array) => void;

/** Writes a rowset as numbered frames, and stays within the credit that the reader grants. */
export class FrameWriter implements RowsetWriter {
  readonly #capacity: number;
  readonly #sendFrame: SendFrame;
  readonly #credited: Wakeup;
  readonly #totals = { batches: 0n, rows: 0n };
  /** The batches that the reader has yet to take. */
  #inFlight: { lastFrame: number; rows: number }[] = [];
  #sent = 0;
  #taken = 0;

  constructor(capacity: number, sendFrame: SendFrame, signal: AbortSignal) {
    this.#capacity = capacity;
    this.#sendFrame = sendFrame;
    this.#credited = new Wakeup(signal);
  }

  get fill(): number {
    return this.#heldRows / this.#capacity;
  }

  get #heldRows(): number {
    return this.#inFlight.reduce((sum, batch) => sum + batch.rows, 0);
  }

  credit(frames: number): void {
    if (frames <= this.#taken) return;
    this.#taken = frames;
    this.#inFlight = this.#inFlight.filter(({ lastFrame }) => lastFrame > frames);
    this.#credited.notify();
  }

  async write(batch: Batch): Promise<void> {
    for (const part of splitLargeBatch(batch)) await this.#writeWhole(part);
  }

  end(): Promise<void> {
    return this.#send({ case: 'end', value: this.#totals });
  }

  async #writeWhole(batch: Batch): Promise<void> {
    const bytes = encodeBatch(batch);
    if (bytes.length > LIMITS.sentRowBytes) {
      throw failed(
        `a row is too large to leave its fragment: the limit is ${LIMITS.sentRowBytes} bytes`,
      );
    }
    if (this.#sent === 0) await this.#sendInParts('layout', encodeLayout(batch.layout));
    await this.#credited.until(() => this.#hasRoomFor(batch.length));
    await this.#sendInParts('batch', bytes);
    this.#inFlight.push({ lastFrame: this.#sent, rows: batch.length });
    this.#totals.batches++;
    this.#totals.rows += BigInt(batch.length);
  }

  #hasRoomFor(rows: number): boolean {
    const held = this.#heldRows;
    return held === 0 || held + rows <= this.#capacity;
  }

  async #sendInParts(kind: 'layout' | 'batch', bytes: Uint8Array): Promise<void> {
    let rest = bytes;
    for (; rest.length > FRAME_BYTES; rest = rest.subarray(FRAME_BYTES)) {
      await this.#send({ case: 'part', value: rest.subarray(0, FRAME_BYTES) });
    }
    await this.#send({ case: kind, value: rest });
  }

  async #send(content: MessageInitShape<typeof FrameSchema>['content']): Promise<void> {
    await this.#credited.until(() => this.#sent - this.#taken < WINDOW_FRAMES);
    const frame = create(FrameSchema, { sequence: BigInt(++this.#sent), content });
    this.#sendFrame(this.#sent, toBinary(FrameSchema, frame));
  }
}
