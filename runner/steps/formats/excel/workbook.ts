import { failed } from '../../../errors.js';
import { DAY, SECOND } from '../../../values/calendar.js';
import { quote } from '../../../values/text.js';

/** A number that its format shows as a date: days since the workbook's epoch. */
export interface DateCell {
  readonly serial: number;
}

export type Cell = string | number | boolean | DateCell | undefined;

export interface SheetRow {
  /** From zero. */
  index: number;
  cells: Cell[];
}

export interface Workbook {
  readonly sheetNames: readonly string[];
  readonly startsIn1904: boolean;
  /** The rows that the sheet stores, in order and some at a time. */
  rows(sheet: string): AsyncIterable<SheetRow[]> | Iterable<SheetRow[]>;
}

export const ERROR_CELL = 'a cell that holds an error, such as #N/A, is read as empty';

export const SHEET_SIZES = {
  xls: { rows: 65_536, columns: 256 },
  xlsx: { rows: 1_048_576, columns: 16_384 },
} as const;

const SERIAL_OF_1970 = 25_569;
const DAYS_TO_1904 = 1462;
/** Excel counts a 29 February 1900, which never was. */
const FIRST_OF_MARCH_1900 = 61;

/** Wall-clock milliseconds since 1970. JXL rounds to seconds, and puts bare times a day earlier. */
export function wallTimeOfSerial(serial: number, startsIn1904: boolean, asJxl: boolean): number {
  const isEarly = serial < FIRST_OF_MARCH_1900 && !(asJxl && serial < 1);
  const days = serial + (startsIn1904 ? DAYS_TO_1904 : Number(isEarly)) - SERIAL_OF_1970;
  const unit = asJxl ? SECOND : 1;
  return Math.round((days * DAY) / unit) * unit;
}

export function serialOfWallTime(wall: number, startsIn1904 = false): number {
  const serial = wall / DAY + SERIAL_OF_1970;
  if (startsIn1904) return serial - DAYS_TO_1904;
  return serial < FIRST_OF_MARCH_1900 ? serial - 1 : serial;
}

/** Whether a number format shows a date or time, and no digits of the number itself. */
export function isDateFormat(format: string): boolean {
  const codes = format
    .replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general/gi, '')
    .split(';')[0];
  return /[ymdhs]/i.test(codes) && !/[#?0]/.test(codes.replace(/s\]?[.,]0+/i, ''));
}

/** The column of a reference such as `AB12`, from zero. */
export function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) {
    column = column * 26 + (reference.charCodeAt(at) & 31);
  }
  return column - 1;
}

export function columnName(column: number): string {
  const before = column < 26 ? '' : columnName(Math.floor(column / 26) - 1);
  return before + String.fromCharCode(65 + (column % 26));
}

/** Reads `B2`, `$B$2` or `'A sheet'!B2`. Row and column count from zero. */
export function parseCellReference(text: string): { sheet?: string; row: number; column: number } {
  const match = /^(?:'?(.+?)'?!)?\$?([a-z]{1,3})\$?([1-9]\d*)$/i.exec(text.trim());
  if (!match) throw failed(`${quote(text)} is not a cell such as A1`);
  return { sheet: match.at(1), row: Number(match[3]) - 1, column: columnOf(match[2]) };
}
