import { failed } from '../../../errors.js';
import { equalsIgnoringCase } from '../../../values/text.js';
import type { InputSettings } from './input-settings.js';
import { allocateLines, CR, LF, type Lines } from './records.js';

interface Line {
  bytes: Buffer;
  start: number;
  end: number;
  number: number;
}

/** Picks one file's data lines: no headers, footers or filtered lines, and wrapped ones joined. */
export class LineSelector {
  /** True once a stop filter or the limit has ended the file. */
  isDone = false;
  readonly #settings: InputSettings;
  /** Kettle's count of input lines, which includes headers and is what the limit applies to. */
  readonly #metrics: { input: number };
  #documentHeaderLeft: number;
  #headerLeft: number;
  #pageFooterLeft = 0;
  #rowsOnPage = 0;
  #isFiltering: boolean;
  /** Lines that may turn out to be the footer. */
  readonly #held: Line[] = [];
  #wrapped: Line[] = [];
  #selected: Line[] = [];

  constructor(settings: InputSettings, metrics: { input: number }) {
    this.#settings = settings;
    this.#metrics = metrics;
    this.#documentHeaderLeft = settings.documentHeaderLines;
    this.#headerLeft = settings.hasHeader ? Math.max(1, settings.headerLines) : 0;
    this.#isFiltering = !settings.hasHeader;
  }

  /** The data lines among these, and among those that were held back. */
  select({ bytes, count, starts, ends, numbers }: Lines): Lines {
    for (let i = 0; i < count && !this.isDone; i++) {
      this.#add({ bytes, start: starts[i], end: ends[i], number: numbers[i] });
    }
    return this.#drain();
  }

  /** A last row that lacks some of its wrapped lines, if there is one. */
  finish(): Lines {
    if (this.#wrapped.length > 0) this.#emit(joined(this.#wrapped));
    return this.#drain();
  }

  #add(line: Line): void {
    const { lineEnds, skipsEmptyLines, pageLines, footerLines } = this.#settings;
    if (lineEnds === 'dos') requireDosEnd(line);
    if (this.#documentHeaderLeft > 0) return void this.#documentHeaderLeft--;
    if (skipsEmptyLines && line.start === line.end) return;
    if (this.#isFiltering && !this.#passesFilters(line)) return;
    if (this.#pageFooterLeft > 0 || this.#headerLeft > 0) return this.#skip();
    if (pageLines > 0 || footerLines === 0) return this.#addData(line);
    if (this.#held.push(line) > footerLines) this.#addData(this.#held.shift() as Line);
  }

  #skip(): void {
    this.#metrics.input++;
    if (this.#pageFooterLeft > 0) this.#pageFooterLeft--;
    else if (--this.#headerLeft === 0) this.#isFiltering = true;
  }

  #addData(line: Line): void {
    const { wraps } = this.#settings;
    if (wraps === 0) this.#emit(line);
    else if (this.#wrapped.push(line) > wraps) this.#emit(joined(this.#wrapped.splice(0)));
  }

  #emit(line: Line): void {
    const { limit, pageLines, headerLines, footerLines } = this.#settings;
    this.#selected.push(line);
    this.#metrics.input++;
    if (limit > 0 && this.#metrics.input >= limit) this.isDone = true;
    if (pageLines === 0 || ++this.#rowsOnPage < pageLines) return;
    this.#rowsOnPage = 0;
    this.#pageFooterLeft = footerLines;
    this.#headerLeft = Math.max(1, headerLines);
  }

  #passesFilters({ bytes, start, end }: Line): boolean {
    const { filters } = this.#settings;
    if (filters.length === 0) return true;
    const line = bytes.toString('utf8', start, end);
    const matching = filters.filter(({ text, position }) => {
      if (text === '') return false;
      if (position < 0) return line.includes(text);
      return equalsIgnoringCase(line.slice(position, position + text.length), text);
    });
    const veto = matching.find((filter) => !filter.isPositive);
    if (veto?.endsFile) this.isDone = true;
    return !veto && (matching.length > 0 || !filters.some((filter) => filter.isPositive));
  }

  #drain(): Lines {
    const selected = this.#selected;
    this.#selected = [];
    const first = selected.at(0)?.bytes ?? Buffer.alloc(0);
    const isInPlace = selected.every((line) => line.bytes === first);
    const lines = allocateLines(isInPlace ? first : joined(selected).bytes, selected.length);
    let offset = 0;
    selected.forEach(({ start, end, number }, i) => {
      lines.starts[i] = isInPlace ? start : offset;
      lines.ends[i] = offset = lines.starts[i] + end - start;
      lines.numbers[i] = number;
    });
    return lines;
  }
}

function joined(lines: Line[]): Line {
  const bytes = Buffer.concat(lines.map((line) => line.bytes.subarray(line.start, line.end)));
  return { bytes, start: 0, end: bytes.length, number: lines[0].number };
}

function requireDosEnd({ bytes, end, number }: Line): void {
  if (end === bytes.length || (bytes[end] === CR && bytes[end + 1] === LF)) return;
  throw failed('the format is DOS, but this line does not end in CR LF; choose "mixed"', {
    line: number,
  });
}

/** In the "mixed" format a CR with no LF is dropped, unless the file's lines all end that way. */
export async function* dropLoneReturns(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let hasLineFeeds = false;
  let held: Buffer = Buffer.alloc(0);
  for await (const next of chunks) {
    const bytes = held.length === 0 ? next : Buffer.concat([held, next]);
    const chunk = bytes.at(-1) === CR ? bytes.subarray(0, -1) : bytes;
    held = bytes.subarray(chunk.length);
    hasLineFeeds ||= chunk.includes(LF);
    let start = 0;
    const pieces: Buffer[] = [];
    for (let at = hasLineFeeds ? chunk.indexOf(CR) : -1; at >= 0; at = chunk.indexOf(CR, at + 1)) {
      if (chunk[at + 1] === LF) continue;
      pieces.push(chunk.subarray(start, at));
      start = at + 1;
    }
    yield start === 0 ? chunk : Buffer.concat([...pieces, chunk.subarray(start)]);
  }
}
