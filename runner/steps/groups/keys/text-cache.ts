import { NULL_START, type BytesColumn } from '../../../rows/column.js';

const SLOTS = 1 << 17;
const MOST_ENTRIES = SLOTS / 2;
/** An entry holds a number in 4 bytes, the length of its text in 1, and then the text. */
const ENTRY_BYTES = 32;
const LENGTH_AT = 4;
const LONGEST_TEXT = ENTRY_BYTES - LENGTH_AT - 1;

/** Remembers a number for each short text, so that a text which repeats is decoded only once. */
export class TextCache {
  /** The offset of an entry, or 0 for none. Entries lie side by side, to stay in the CPU's cache. */
  readonly #slots = new Int32Array(SLOTS);
  readonly #entries = new Uint8Array((MOST_ENTRIES + 1) * ENTRY_BYTES);
  readonly #numbers = new Int32Array(this.#entries.buffer);
  #count = 0;

  map(column: BytesColumn, compute: (text: string | null) => number): Int32Array {
    const { bytes, starts, ends, length } = column;
    const numbers = new Int32Array(length);
    for (let row = 0; row < length; row++) {
      const start = starts[row];
      const end = ends[row];
      if (start === NULL_START || end - start > LONGEST_TEXT) {
        numbers[row] = compute(column.get(row));
        continue;
      }
      const slot = this.#slotOf(bytes, start, end);
      const entry = this.#slots[slot];
      numbers[row] = entry === 0 ? compute(column.get(row)) : this.#numbers[entry >> 2];
      if (entry === 0 && this.#count < MOST_ENTRIES) {
        this.#fill(slot, bytes.subarray(start, end), numbers[row]);
      }
    }
    return numbers;
  }

  /** The slot that leads to the text, or the empty one where it belongs. */
  #slotOf(bytes: Buffer, start: number, end: number): number {
    const entries = this.#entries;
    let hash = 0x811c9dc5 | 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
    for (let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1); ; slot = (slot + 1) & (SLOTS - 1)) {
      const entry = this.#slots[slot];
      if (entry === 0) return slot;
      let held = entry + LENGTH_AT;
      if (entries[held] !== end - start) continue;
      let at = start;
      while (at < end && entries[++held] === bytes[at]) at++;
      if (at === end) return slot;
    }
  }

  #fill(slot: number, text: Uint8Array, number: number): void {
    const entry = (this.#slots[slot] = ++this.#count * ENTRY_BYTES);
    this.#numbers[entry >> 2] = number;
    this.#entries[entry + LENGTH_AT] = text.length;
    this.#entries.set(text, entry + LENGTH_AT + 1);
  }
}
