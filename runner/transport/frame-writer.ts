import { create, toBinary } from '@bufbuild/protobuf';
import { FrameSchema, TotalsSchema } from '../../proto/generated/samovar/v1/frame_pb.js';
import { failed } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Batch } from '../rows/batch.js';
import { delimited, join, sizeOf, type Pieces } from '../rows/codec-pieces.js';
import { encodeLayout, piecesOfBatch } from '../rows/codec.js';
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
    return this.#send('end', [toBinary(TotalsSchema, create(TotalsSchema, this.#totals))]);
  }

  async #writeWhole(batch: Batch): Promise<void> {
    const pieces = piecesOfBatch(batch);
    if (sizeOf(pieces) > LIMITS.sentRowBytes) {
      throw failed(
        `a row is too large to leave its fragment: the limit is ${LIMITS.sentRowBytes} bytes`,
      );
    }
    if (this.#sent === 0) await this.#sendInParts('layout', [encodeLayout(batch.layout)]);
    await this.#credited.until(() => this.#hasRoomFor(batch.length));
    await this.#sendInParts('batch', pieces);
    this.#inFlight.push({ lastFrame: this.#sent, rows: batch.length });
    this.#totals.batches++;
    this.#totals.rows += BigInt(batch.length);
  }

  #hasRoomFor(rows: number): boolean {
    const held = this.#heldRows;
    return held === 0 || held + rows <= this.#capacity;
  }

  async #sendInParts(kind: 'layout' | 'batch', pieces: Pieces): Promise<void> {
    if (sizeOf(pieces) <= FRAME_BYTES) return this.#send(kind, pieces);
    let rest = join(pieces);
    for (; rest.length > FRAME_BYTES; rest = rest.subarray(FRAME_BYTES)) {
      await this.#send('part', [rest.subarray(0, FRAME_BYTES)]);
    }
    await this.#send(kind, [rest]);
  }

  async #send(kind: 'layout' | 'batch' | 'part' | 'end', content: Pieces): Promise<void> {
    await this.#credited.until(() => this.#sent - this.#taken < WINDOW_FRAMES);
    const head = toBinary(FrameSchema, create(FrameSchema, { sequence: BigInt(++this.#sent) }));
    this.#sendFrame(this.#sent, join([head, ...delimited(FrameSchema.field[kind], content)]));
  }
}
