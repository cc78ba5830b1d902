import type { NumberColumn } from '../../../rows/column.js';

export const LF = 10;
export const CR = 13;

/** Some lines of a text file, as spans of UTF-8 without their line ends. */
export interface Lines {
  bytes: Buffer;
  count: number;
  starts: Int32Array;
  ends: Int32Array;
  /** Where each begins in the file, from 1. */
  numbers: Float64Array;
}

/** One span for each line. A cell that its line lacks starts at NULL_START. */
export interface Cells {
  starts: Int32Array;
  ends: Int32Array;
}

/** Lines cut into cells. The cells' text may lie in other bytes than the lines'. */
export interface Records {
  lines: Lines;
  bytes: Buffer;
  cells: Cells[];
  /** By field, the numbers that another thread has already read from the cells. */
  numbers?: (Pick<NumberColumn, 'numbers' | 'nulls'> | undefined)[];
}

export function allocateLines(bytes: Buffer, count: number): Lines {
  const spans = { starts: new Int32Array(count), ends: new Int32Array(count) };
  return { bytes, count, ...spans, numbers: new Float64Array(count) };
}

/** The spans of all cells in two arrays, one column after another. */
export class CellTable {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
  readonly rows: number;
  readonly #columns: number;

  constructor(columns: number, rows: number) {
    this.starts = new Int32Array(columns * rows);
    this.ends = new Int32Array(columns * rows);
    this.rows = rows;
    this.#columns = columns;
  }

  toCells(count = this.rows): Cells[] {
    return Array.from({ length: this.#columns }, (_, column) => {
      const first = column * this.rows;
      const cut = (spans: Int32Array) => spans.subarray(first, first + count);
      return { starts: cut(this.starts), ends: cut(this.ends) };
    });
  }
}

export function startsWithAt(bytes: Buffer, at: number, end: number, wanted: Buffer): boolean {
  if (wanted.length === 0 || at + wanted.length > end) return false;
  for (let i = 0; i < wanted.length; i++) {
    if (bytes[at + i] !== wanted[i]) return false;
  }
  return true;
}

export function countLineBreaks(bytes: Buffer, start: number, end: number): number {
  let count = 0;
  for (let at = start; at < end; at++) {
    if (bytes[at] === LF || (bytes[at] === CR && bytes[at + 1] !== LF)) count++;
  }
  return count;
}
