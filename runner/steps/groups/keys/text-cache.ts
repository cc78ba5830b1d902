import { NULL_START, type BytesColumn } from '../../../rows/column.js';

const SLOTS = 1 << 17;
/** A slot holds its text's length plus one, then the text. */
const SLOT_BYTES = 32;

/** Remembers a number for each short text, so that a text which repeats is decoded only once. */
export class TextCache {
  readonly #texts = new Uint8Array(SLOTS * SLOT_BYTES);
  readonly #numbers = new Int32Array(SLOTS);
  #room = SLOTS / 2;

  map(column: BytesColumn, compute: (text: string | null) => number): Int32Array {
    const { bytes, starts, ends, length } = column;
    const numbers = new Int32Array(length);
    for (let row = 0; row < length; row++) {
      const [start, end] = [starts[row], ends[row]];
      const fits = start !== NULL_START && end - start < SLOT_BYTES;
      const slot = fits ? this.#slotOf(bytes, start, end) : -1;
      if (fits && this.#texts[slot * SLOT_BYTES] !== 0) {
        numbers[row] = this.#numbers[slot];
        continue;
      }
      numbers[row] = compute(column.get(row));
      if (fits && this.#room > 0) this.#fill(slot, bytes.subarray(start, end), numbers[row]);
    }
    return numbers;
  }

  /** The slot that holds the text, or the empty one where it belongs. */
  #slotOf(bytes: Buffer, start: number, end: number): number {
    const texts = this.#texts;
    let hash = 0x811c9dc5 | 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
    for (let slot = (hash ^ (hash >>> 15)) & (SLOTS - 1); ; slot = (slot + 1) & (SLOTS - 1)) {
      let held = slot * SLOT_BYTES;
      if (texts[held] === 0) return slot;
      if (texts[held] !== end - start + 1) continue;
      let at = start;
      while (at < end && texts[++held] === bytes[at]) at++;
      if (at === end) return slot;
    }
  }

  #fill(slot: number, text: Uint8Array, number: number): void {
    this.#texts[slot * SLOT_BYTES] = text.length + 1;
    this.#texts.set(text, slot * SLOT_BYTES + 1);
    this.#numbers[slot] = number;
    this.#room--;
  }
}
