import { fromBinary } from '@bufbuild/protobuf';
import { FrameSchema, type Frame, type Totals } from '../../proto/generated/samovar/v1/frame_pb.js';
import { failed } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Batch } from '../rows/batch.js';
import { decoding } from '../rows/codec-buffers.js';
import { decodeBatch, decodeLayout } from '../rows/codec.js';
import type { Layout } from '../rows/layout.js';
import type { RowsetReader } from '../rows/rowset.js';
import { Wakeup } from '../wakeup.js';
import { FRAME_BYTES } from './window.js';

/** Reads a rowset from numbered frames: it drops repeats, fails on a gap, and grants credit. */
export class FrameReader implements RowsetReader {
  readonly #grant: (frames: number) => void;
  readonly #changed: Wakeup;
  readonly #arrived: Uint8Array[] = [];
  readonly #totals = { batches: 0n, rows: 0n };
  #parts: Uint8Array[] = [];
  #layout?: Layout;
  #taken = 0;
  #ended = false;

  constructor(grant: (frames: number) => void, signal: AbortSignal) {
    this.#grant = grant;
    this.#changed = new Wakeup(signal);
  }

  accept(bytes: Uint8Array): void {
    if (this.#ended) return;
    this.#arrived.push(bytes);
    this.#changed.notify();
  }

  async read(): Promise<Batch | undefined> {
    while (!this.#ended) {
      const content = await this.#nextContent();
      if (content.case === 'batch') return this.#toBatch(this.#joinParts(content.value));
      if (content.case === 'layout') this.#layout = decodeLayout(this.#joinParts(content.value));
      else if (content.case === 'part') this.#keepPart(content.value);
      else if (content.case === 'end') this.#end(content.value);
      else throw failed('a frame of rows is of an unknown kind');
    }
    return undefined;
  }

  async #nextContent(): Promise<Frame['content']> {
    for (;;) {
      await this.#changed.until(() => this.#arrived.length > 0);
      const bytes = this.#arrived.shift()!;
      const { sequence, content } = decoding('a frame of rows', () =>
        fromBinary(FrameSchema, bytes),
      );
      if (sequence <= this.#taken) continue;
      if (sequence > this.#taken + 1) {
        throw failed(`rows were lost on the way: frame ${sequence} came after ${this.#taken}`);
      }
      this.#grant(++this.#taken);
      return content;
    }
  }

  #keepPart(part: Uint8Array): void {
    if (this.#parts.push(part) * FRAME_BYTES > LIMITS.sentRowBytes) {
      throw failed(`a batch of rows is larger than the limit of ${LIMITS.sentRowBytes} bytes`);
    }
  }

  #joinParts(last: Uint8Array): Uint8Array {
    const parts = this.#parts;
    this.#parts = [];
    return parts.length === 0 ? last : Buffer.concat([...parts, last]);
  }

  #toBatch(bytes: Uint8Array): Batch {
    if (!this.#layout) throw failed('a batch of rows came before its layout');
    const batch = decodeBatch(bytes, this.#layout);
    this.#totals.batches++;
    this.#totals.rows += BigInt(batch.length);
    return batch;
  }

  #end(sent: Totals): void {
    const { rows, batches } = this.#totals;
    if (sent.rows !== rows || sent.batches !== batches) {
      throw failed(
        `${sent.rows} rows in ${sent.batches} batches were sent, but ${rows} in ${batches} came`,
      );
    }
    this.#ended = true;
  }
}
