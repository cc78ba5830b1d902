import {
  BytesColumn,
  NULL_START,
  NumberColumn,
  ValueColumn,
  valuesOf,
  type Column,
} from '../../../rows/column.js';
import { LazyColumn } from '../../../rows/lazy-column.js';
import { compileByteParser, compileColumnParser } from '../../../values/bytes.js';
import { valueDefaults } from '../../../values/defaults.js';
import { isWhitespace } from '../../../values/text.js';
import type { Field, TrimType, Value } from '../../../values/types.js';
import type { Cells, Records } from './records.js';

/** Hears of a cell that cannot be converted. If it returns, the value is null. */
export type OnBadCell = (row: number, error: unknown) => void;

/** Makes a column of one field's cells. It may change their spans. */
export type ColumnReader = (bytes: Buffer, cells: Cells, onBadCell: OnBadCell) => Column;

/** With `blankIsEmpty`, a cell of nothing but spaces is an empty String, or else null. */
export function compileColumnReader(field: Field, { blankIsEmpty = false } = {}): ColumnReader {
  if (field.type === 'String') return compileTextReader(field, blankIsEmpty);
  const { lazy } = field;
  if (lazy) {
    return (bytes, cells) => {
      nullEmptyCells(cells);
      return new LazyColumn(new BytesColumn(bytes, cells.starts, cells.ends), lazy);
    };
  }
  const read = isReadAsNumbers(field) ? compileNumberReader(field) : compileValueReader(field);
  return (bytes, cells, onBadCell) => {
    if (blankIsEmpty) emptyBlankCells(bytes, cells);
    return read(bytes, cells, onBadCell);
  };
}

export function isReadAsNumbers({ type, lazy }: Field): boolean {
  return !lazy && ['Number', 'Integer', 'Date'].includes(type);
}

function compileTextReader({ trim = 'none' }: Field, blankIsEmpty: boolean): ColumnReader {
  const { emptyDiffersFromNull } = valueDefaults();
  return (bytes, cells) => {
    if (!emptyDiffersFromNull) nullEmptyCells(cells);
    if (blankIsEmpty) emptyBlankCells(bytes, cells);
    if (trim !== 'none') trimCells(bytes, cells, trim);
    return new BytesColumn(bytes, cells.starts, cells.ends);
  };
}

function nullEmptyCells({ starts, ends }: Cells): void {
  for (let row = 0; row < starts.length; row++) {
    if (starts[row] === ends[row]) starts[row] = NULL_START;
  }
}

function emptyBlankCells(bytes: Buffer, { starts, ends }: Cells): void {
  for (let row = 0; row < starts.length; row++) {
    let at = starts[row];
    if (at === NULL_START) continue;
    while (at < ends[row] && isNarrowSpace(bytes[at])) at++;
    if (at === ends[row]) starts[row] = at;
  }
}

function trimCells(bytes: Buffer, { starts, ends }: Cells, trim: TrimType): void {
  for (let row = 0; row < starts.length; row++) {
    let start = starts[row];
    let end = ends[row];
    if (start === NULL_START) continue;
    while (trim !== 'right' && start < end) {
      if (isNarrowSpace(bytes[start])) start++;
      else if (isWideSpace(bytes, start)) start += 3;
      else break;
    }
    while (trim !== 'left' && start < end) {
      if (isNarrowSpace(bytes[end - 1])) end--;
      else if (end - 3 >= start && isWideSpace(bytes, end - 3)) end -= 3;
      else break;
    }
    starts[row] = start;
    ends[row] = end;
  }
}

function isNarrowSpace(byte: number): boolean {
  return byte <= 32 && isWhitespace(byte);
}

/** All white space beyond ASCII takes three bytes. */
function isWideSpace(bytes: Buffer, at: number): boolean {
  if ((bytes[at] & 0xf0) !== 0xe0) return false;
  return isWhitespace(
    ((bytes[at] & 15) << 12) | ((bytes[at + 1] & 63) << 6) | (bytes[at + 2] & 63),
  );
}

function compileNumberReader(field: Field): ColumnReader {
  const parse = compileByteParser(field);
  const parseCommon = compileColumnParser(field);
  return (bytes, { starts, ends }, onBadCell) => {
    const numbers = new Float64Array(starts.length);
    parseCommon(bytes, starts, ends, numbers);
    const nulls = new Uint8Array(starts.length);
    let wide: Map<number, Value> | undefined;
    for (let row = 0; row < starts.length; row++) {
      if (!Number.isNaN(numbers[row])) continue;
      let value: Value = null;
      numbers[row] = 0;
      try {
        if (starts[row] !== NULL_START) value = parse(bytes, starts[row], ends[row]);
      } catch (error) {
        onBadCell(row, error);
      }
      if (typeof value === 'number') numbers[row] = value;
      else if (value === null) nulls[row] = 1;
      else (wide ??= new Map()).set(row, value);
    }
    const column = new NumberColumn(numbers, nulls);
    if (!wide) return column;
    return new ValueColumn(valuesOf(column).map((value, row) => wide.get(row) ?? value));
  };
}

function compileValueReader(field: Field): ColumnReader {
  const parse = compileByteParser(field);
  return (bytes, { starts, ends }, onBadCell) => {
    const values = new Array<Value>(starts.length).fill(null);
    for (let row = 0; row < starts.length; row++) {
      try {
        if (starts[row] !== NULL_START) values[row] = parse(bytes, starts[row], ends[row]);
      } catch (error) {
        onBadCell(row, error);
      }
    }
    return new ValueColumn(values);
  };
}

export function countingColumn(first: number, length: number): Column {
  const numbers = new Float64Array(length);
  for (let row = 0; row < length; row++) numbers[row] = first + row;
  return new NumberColumn(numbers, new Uint8Array(length));
}

export interface BadCell {
  field: number;
  error: unknown;
}

/** All columns of some records, and by row, in order, the cells that could not be converted. */
export function readColumns(
  readers: readonly ColumnReader[],
  { bytes, cells, numbers }: Omit<Records, 'lines'>,
): { columns: Column[]; badRows: Map<number, BadCell[]> } {
  const badRows = new Map<number, BadCell[]>();
  const columns = readers.map((read, field) => {
    const ready = numbers?.[field];
    if (ready) return new NumberColumn(ready.numbers, ready.nulls);
    return read(bytes, cells[field], (row, error) => {
      badRows.set(row, [...(badRows.get(row) ?? []), { field, error }]);
    });
  });
  return { columns, badRows: new Map([...badRows].sort(([a], [b]) => a - b)) };
}
