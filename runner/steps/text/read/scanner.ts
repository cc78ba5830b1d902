import { BATCH_ROWS } from '../../../rows/batch.js';
import { NULL_START } from '../../../rows/column.js';
import { PlainScanner } from './plain-scanner.js';
import {
  allocateLines,
  CellTable,
  countLineBreaks,
  CR,
  LF,
  startsWithAt,
  type Lines,
  type Records,
} from './records.js';

/** What makes a line doubtful. A cell with a fault in its enclosure is read as plain text. */
export type Fault = 'unclosed enclosure' | 'text after enclosure' | 'bare line break';

export interface Dialect {
  separator: string;
  enclosure: string;
  escape?: string;
  /** In this many cells at the start of a line, a line break is text even with no enclosure. */
  breakableCells?: number;
  keepsBlankLines?: boolean;
  onFault?: (fault: Fault, line: number) => void;
}

const SPACE = 32;
const INCOMPLETE = -1;
const NOT_ENCLOSED = -2;
const MOST_CELLS_IN_BATCH = 1 << 18;

/** Finds lines and cells in UTF-8 without making strings. Doubled enclosures are undone in place. */
export class Scanner {
  readonly #dialect: Dialect;
  readonly #cellCount: number;
  readonly #separator: Buffer;
  readonly #enclosure: Buffer;
  readonly #escape: Buffer;
  readonly #breakableCells: number;
  readonly #plainScanner?: PlainScanner;
  /** 1 for each byte at which a plain cell may end. */
  readonly #stops = new Uint8Array(256);

  // What is known of the line being scanned.
  #isWhole = true;
  #fault?: Fault;
  #hasBreaks = false;
  #hasEscapes = false;
  #closedAt = 0;
  /** Pairs of a place in the table and whether that cell is enclosed. */
  readonly #escaped: [number, boolean][] = [];

  constructor(dialect: Dialect, cellCount: number) {
    this.#dialect = dialect;
    this.#cellCount = cellCount;
    this.#separator = Buffer.from(dialect.separator);
    this.#enclosure = Buffer.from(dialect.enclosure);
    this.#escape = Buffer.from(dialect.escape === dialect.enclosure ? '' : (dialect.escape ?? ''));
    this.#breakableCells = dialect.breakableCells ?? 0;
    for (const byte of [CR, LF, this.#separator[0], this.#escape[0]]) this.#stops[byte] = 1;
    if (this.#separator.length === 1 && this.#enclosure.length <= 1 && this.#escape.length === 0) {
      this.#plainScanner = new PlainScanner(this.#separator[0], this.#enclosure[0], cellCount);
    }
  }

  /**
   * Takes whole lines from the start of the bytes, which end at a line end unless `isLast`. Gives
   * them, how many bytes they used, and the number of the next line.
   */
  scan(bytes: Buffer, isLast: boolean, firstLine: number, most = BATCH_ROWS) {
    const fitting = Math.ceil(MOST_CELLS_IN_BATCH / (this.#cellCount + 1));
    const lines = allocateLines(bytes, Math.min(most, fitting, bytes.length));
    const table = new CellTable(this.#cellCount, lines.count);
    this.#isWhole = isLast;
    let [at, line, count] = [0, firstLine, 0];
    const plain = this.#breakableCells <= this.#cellCount - 1 ? this.#plainScanner : undefined;
    plain?.begin(bytes, table);
    while (count < table.rows && at < bytes.length) {
      let end = plain ? plain.line(at, count) : -1;
      if (end >= 0) {
        lines.starts[count] = at;
        lines.ends[count] = end;
        lines.numbers[count++] = line;
      } else if (!this.#dialect.keepsBlankLines && (bytes[at] === LF || bytes[at] === CR)) {
        end = at;
      } else {
        end = this.#line(bytes, at, bytes.length, table, count);
        if (end === INCOMPLETE) break;
        lines.starts[count] = at;
        lines.ends[count] = end;
        lines.numbers[count] = line;
        const breaks = this.#hasBreaks ? countLineBreaks(bytes, at, end) : 0;
        this.#settle(bytes, table, line);
        line += breaks;
        count++;
      }
      at = end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1);
      line++;
    }
    const used = bytes.subarray(0, at);
    const found = { ...lines, bytes: used, count };
    const records: Records = { lines: found, bytes: used, cells: table.toCells(count) };
    return { records, usedBytes: used.length, nextLine: line };
  }

  /** Cuts lines that were found earlier into cells. */
  split(lines: Lines): Records {
    const table = new CellTable(this.#cellCount, lines.count);
    for (let row = 0; row < lines.count; row++) {
      this.#line(lines.bytes, lines.starts[row], lines.ends[row], table, row);
      this.#settle(lines.bytes, table, lines.numbers[row]);
    }
    return { lines, bytes: lines.bytes, cells: table.toCells() };
  }

  /** Gives where the line ends. */
  #line(bytes: Buffer, start: number, end: number, table: CellTable, row: number): number {
    const { starts, ends, rows } = table;
    const enclosure = this.#enclosure;
    const quote = enclosure.length > 0 ? enclosure[0] : -1;
    this.#fault = undefined;
    this.#hasBreaks = false;
    if (this.#escaped.length > 0) this.#escaped.length = 0;
    let slot = row;
    let at = start;
    for (let cell = 0; ; cell++, slot += rows) {
      this.#hasEscapes = false;
      let next = at < end && bytes[at] === quote ? this.#enclosed(bytes, at, end) : NOT_ENCLOSED;
      const isEnclosed = next !== NOT_ENCLOSED;
      if (!isEnclosed) next = this.#plain(bytes, at, end, cell);
      if (next === INCOMPLETE || (next === end && !this.#isWhole)) return INCOMPLETE;
      if (cell < this.#cellCount) {
        starts[slot] = isEnclosed ? at + enclosure.length : at;
        ends[slot] = isEnclosed ? this.#closedAt : next;
        if (this.#hasEscapes) this.#escaped.push([slot, isEnclosed]);
      }
      if (next === end || bytes[next] === LF || bytes[next] === CR) {
        for (slot += rows; slot < starts.length; slot += rows) starts[slot] = NULL_START;
        return next;
      }
      at = next + this.#separator.length;
    }
  }

  /** Gives the position of the separator or line end after a cell with no enclosure. */
  #plain(bytes: Buffer, start: number, end: number, cell: number): number {
    const stops = this.#stops;
    const separator = this.#separator;
    for (let at = start; ; at++) {
      while (at < end && stops[bytes[at]] === 0) at++;
      if (at >= end) return end;
      const byte = bytes[at];
      if (byte === LF || byte === CR) {
        if (cell >= this.#breakableCells) return at;
        this.#hasBreaks = true;
        this.#fault ??= 'bare line break';
      } else if (separator.length === 1 && byte === separator[0]) {
        return at;
      } else if (startsWithAt(bytes, at, end, separator)) {
        return at;
      } else {
        at += Math.max(0, this.#escapeLength(bytes, at, end, separator) - 1);
      }
    }
  }

  /** Like `#plain`, for a cell that may start with the enclosure. */
  #enclosed(bytes: Buffer, start: number, end: number): number {
    const enclosure = this.#enclosure;
    if (!startsWithAt(bytes, start, end, enclosure)) return NOT_ENCLOSED;
    const quote = enclosure[0];
    const escape = this.#escape.length > 0 ? this.#escape[0] : quote;
    let hasBreaks = false;
    for (let at = start + enclosure.length; at < end; at++) {
      const byte = bytes[at];
      if (byte !== quote && byte !== escape) {
        if (byte <= CR) hasBreaks ||= byte === LF || byte === CR;
        continue;
      }
      const skipped = this.#escapeLength(bytes, at, end, enclosure, true);
      if (skipped > 0) at += skipped - 1;
      else if (startsWithAt(bytes, at, end, enclosure))
        return this.#close(bytes, at, end, hasBreaks);
    }
    if (!this.#isWhole) return INCOMPLETE;
    this.#fault = 'unclosed enclosure';
    return NOT_ENCLOSED;
  }

  #close(bytes: Buffer, closedAt: number, end: number, hasBreaks: boolean): number {
    for (let at = closedAt + this.#enclosure.length; ; at++) {
      const isLineEnd = at >= end || bytes[at] === LF || bytes[at] === CR;
      if (isLineEnd || startsWithAt(bytes, at, end, this.#separator)) {
        this.#closedAt = closedAt;
        this.#hasBreaks ||= hasBreaks;
        return at;
      }
      if (bytes[at] !== SPACE) break;
    }
    if (!hasBreaks) return this.#closeLater(bytes, closedAt + this.#enclosure.length, end);
    this.#fault = 'unclosed enclosure';
    return NOT_ENCLOSED;
  }

  /** As in Kettle, enclosures that are not doubled are text if the cell ends with one: `"a "b" c"`. */
  #closeLater(bytes: Buffer, from: number, end: number): number {
    const next = this.#plain(bytes, from, end, this.#breakableCells);
    const closedAt = next - this.#enclosure.length;
    if (closedAt >= from && startsWithAt(bytes, closedAt, end, this.#enclosure)) {
      this.#closedAt = closedAt;
      return next;
    }
    this.#fault ??= 'text after enclosure';
    return NOT_ENCLOSED;
  }

  /** The length of an escape here together with the `special` or escape that it hides, or 0. */
  #escapeLength(bytes: Buffer, at: number, end: number, special: Buffer, doubles = false): number {
    const isDoubled = doubles && startsWithAt(bytes, at, end, special);
    const lead = isDoubled ? special : this.#escape;
    if (!startsWithAt(bytes, at, end, lead)) return 0;
    const after = at + lead.length;
    const hidden = startsWithAt(bytes, after, end, special) ? special : lead;
    if (!startsWithAt(bytes, after, end, hidden)) return 0;
    this.#hasEscapes = true;
    return lead.length + hidden.length;
  }

  /** Acts on a line once it is known to be complete. */
  #settle(bytes: Buffer, table: CellTable, line: number): void {
    if (this.#fault) this.#dialect.onFault?.(this.#fault, line);
    if (this.#escaped.length === 0) return;
    for (const [slot, isEnclosed] of this.#escaped) {
      table.ends[slot] = this.#unescape(bytes, table.starts[slot], table.ends[slot], isEnclosed);
    }
  }

  #unescape(bytes: Buffer, start: number, end: number, isEnclosed: boolean): number {
    const special = isEnclosed ? this.#enclosure : this.#separator;
    let to = start;
    for (let at = start; at < end;) {
      const length = this.#escapeLength(bytes, at, end, special, isEnclosed);
      const stop = at + Math.max(1, length);
      if (length > 0) {
        const isDoubled = isEnclosed && startsWithAt(bytes, at, end, special);
        at += isDoubled ? special.length : this.#escape.length;
      }
      while (at < stop) bytes[to++] = bytes[at++];
    }
    return to;
  }
}
