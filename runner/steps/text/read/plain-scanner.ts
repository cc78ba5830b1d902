import {
  bytesBelow,
  firstFound,
  repeated,
  viewOf,
  zeroBytesOf,
} from '../../../values/bytes/words.js';
import { CellTable, CR, LF } from './records.js';

const UNUSUAL = -1;
/** Line ends are below it, with a few other control characters. */
const CONTROLS = repeated(CR + 1);

/**
 * The quick way through the usual line: one that has all its cells and no more, marks of one byte,
 * and nothing to undo inside its enclosures. It looks at four bytes at a time.
 */
export class PlainScanner {
  readonly #separator: number;
  readonly #quote: number;
  readonly #cellCount: number;
  #view: DataView = new DataView(new ArrayBuffer(0));
  #lastWord = 0;
  #table = new CellTable(0, 0);

  constructor(separator: number, quote: number | undefined, cellCount: number) {
    this.#separator = separator;
    this.#quote = quote ?? -1;
    this.#cellCount = cellCount;
  }

  begin(bytes: Buffer, table: CellTable): void {
    this.#view = viewOf(bytes);
    this.#lastWord = bytes.length - 5;
    this.#table = table;
  }

  /** Fills the row, and gives where the line ends, or a negative number if it is unusual. */
  line(start: number, row: number): number {
    const view = this.#view;
    const lastWord = this.#lastWord;
    const separator = this.#separator;
    const quote = this.#quote;
    const { starts, ends, rows } = this.#table;
    let at = start;
    for (let left = this.#cellCount, slot = row; left > 0; left--, slot += rows) {
      if (at >= lastWord) return UNUSUAL;
      const isEnclosed = view.getUint8(at) === quote;
      if (isEnclosed) at++;
      starts[slot] = at;
      const closers = repeated(isEnclosed ? quote : separator);
      for (; ; at += 4) {
        if (at > lastWord) return UNUSUAL;
        const word = view.getInt32(at, true);
        const found = zeroBytesOf(word ^ closers) | bytesBelow(word, CONTROLS);
        if (found === 0) continue;
        at += firstFound(found);
        break;
      }
      ends[slot] = at;
      if (isEnclosed && view.getUint8(at++) !== quote) return UNUSUAL;
      const after = view.getUint8(at);
      if (left === 1) return (after === LF || after === CR) && at > start ? at : UNUSUAL;
      if (after !== separator) return UNUSUAL;
      at++;
    }
    return UNUSUAL;
  }
}
