const FIRST_BYTES = 64 * 1024;
/** Beyond this many bytes, a native copy beats a loop. */
const SHORT = 48;

/** A buffer that grows. After `reserve`, a writer may fill `bytes` and move `length` itself. */
export class ByteSink {
  bytes: Buffer = Buffer.allocUnsafeSlow(FIRST_BYTES);
  /** Of the same bytes. */
  view = new DataView(this.bytes.buffer);
  length = 0;

  reserve(more: number): void {
    if (this.length + more > this.bytes.length) this.#grow(more);
  }

  #grow(more: number): void {
    const larger = Buffer.allocUnsafeSlow(2 * (this.length + more));
    this.bytes.copy(larger, 0, 0, this.length);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }

  add(source: Uint8Array, start = 0, end = source.length): void {
    this.reserve(end - start);
    const { bytes } = this;
    let to = this.length;
    if (end - start > SHORT) bytes.set(source.subarray(start, end), to);
    else for (let from = start; from < end; from++) bytes[to++] = source[from];
    this.length += end - start;
  }

  /** For a separator or line end, which is nearly always one byte. */
  addMark(mark: Buffer): void {
    if (mark.length === 1 && this.length < this.bytes.length) this.bytes[this.length++] = mark[0];
    else this.add(mark);
  }

  addText(text: string): void {
    this.reserve(3 * text.length);
    const { bytes, length } = this;
    let done = 0;
    if (text.length <= SHORT) {
      for (let code; done < text.length && (code = text.charCodeAt(done)) < 128; done++) {
        bytes[length + done] = code;
      }
    }
    this.length += done === text.length ? done : bytes.write(text, length);
  }

  /** Empties the sink. What it gives is good only until the next write. */
  take(): Buffer {
    const content = this.bytes.subarray(0, this.length);
    this.length = 0;
    return content;
  }
}
