import { failed } from '../../../errors.js';
import { LIMITS } from '../../../limits.js';
import { CR, LF, type Records } from './records.js';
import type { Scanner } from './scanner.js';

/** Feeds a scanner from chunks of UTF-8 that are cut anywhere. */
export class RecordReader {
  readonly #chunks: AsyncIterator<Buffer>;
  #bytes: Buffer = Buffer.alloc(0);
  #isLast = false;
  #line = 1;

  constructor(chunks: AsyncIterable<Buffer>) {
    this.#chunks = chunks[Symbol.asyncIterator]();
  }

  /** At least one record, or undefined after the last. */
  async next(scanner: Scanner, most?: number): Promise<Records | undefined> {
    for (;;) {
      const ready = this.#isLast ? this.#bytes : wholeLines(this.#bytes);
      const { records, usedBytes, nextLine } = scanner.scan(ready, this.#isLast, this.#line, most);
      this.#bytes = this.#bytes.subarray(usedBytes);
      this.#line = nextLine;
      if (records.lines.count > 0) return records;
      if (this.#isLast) return undefined;
      await this.#readMore();
    }
  }

  /** All the records that are left. It closes the file, also if the caller stops early. */
  async *rest(scanner: Scanner): AsyncGenerator<Records> {
    try {
      for (let records; (records = await this.next(scanner));) yield records;
    } finally {
      await this.close();
    }
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }

  /** At least doubles what is held, so that a long line is not scanned over and over. */
  async #readMore(): Promise<void> {
    const held = this.#bytes.length;
    if (held > LIMITS.textLineBytes) {
      const cause = `a line passes the limit of ${LIMITS.textLineBytes} bytes; is an enclosure left open?`;
      throw failed(cause, { line: this.#line });
    }
    const pieces = [this.#bytes];
    const wanted = Math.min(2 * held, LIMITS.textLineBytes);
    for (let size = held; size <= wanted && !this.#isLast;) {
      const next = await this.#chunks.next();
      if (next.done) this.#isLast = true;
      else size += pieces[pieces.push(next.value) - 1].length;
    }
    this.#bytes = Buffer.concat(pieces);
  }
}

/** A CR at the very end is left for later, since its LF may follow. */
function wholeLines(bytes: Buffer): Buffer {
  let end = bytes.at(-1) === CR ? bytes.length - 1 : bytes.length;
  while (end > 0 && bytes[end - 1] !== LF && bytes[end - 1] !== CR) end--;
  return bytes.subarray(0, end);
}
