import { failed, locate } from '../../../../errors.js';
import type { Row } from '../../../../rows/batch.js';
import { compileConversion, compileFormatter } from '../../../../values/conversion.js';
import { isNumeric } from '../../../../values/type-names.js';
import type { Field, Value } from '../../../../values/types.js';
import { findZone } from '../../../../values/zones.js';
import { serialOfWallTime, SHEET_SIZES } from '../workbook.js';
import type { BookKind, CellStyle, CellValue, EditableSheet } from './editable.js';

const LONGEST_TEXT = 32_767;
const WIDEST_COLUMN = 255;

export interface SheetColumn {
  /** Of the field in the input. */
  index: number;
  name: string;
  title: string;
  titleStyle: CellStyle;
  style: CellStyle;
  cellOf(value: Value): CellValue;
}

/** Numbers and Dates become numbers, and all else text, a Timestamp too. */
export function compileCellValue(field: Field, startsIn1904: boolean): (value: Value) => CellValue {
  if (isNumeric(field.type)) return compileConversion(field, 'Number');
  if (field.type !== 'Date') return compileFormatter(field);
  const zone = findZone();
  return (value) =>
    typeof value === 'number' ? serialOfWallTime(value + zone.offsetAt(value), startsIn1904) : null;
}

export interface TablePlace {
  kind: BookKind;
  sheet: EditableSheet;
  row: number;
  column: number;
  fitsWidths: boolean;
}

/** Writes lines one below the other. */
export class TableWriter {
  /** The next one to write. */
  row: number;
  readonly #place: TablePlace;
  readonly #columns: readonly SheetColumn[];
  readonly #widths: number[];

  constructor(place: TablePlace, columns: readonly SheetColumn[]) {
    const most = SHEET_SIZES[place.kind].columns;
    if (place.column + columns.length > most) {
      throw failed(`a sheet of an ${place.kind} workbook holds at most ${most} columns`);
    }
    this.row = place.row;
    this.#place = place;
    this.#columns = columns;
    this.#widths = columns.map(() => 0);
  }

  writeTitles(): void {
    this.#columns.forEach(({ title, titleStyle }, offset) => this.#set(offset, title, titleStyle));
    this.row++;
  }

  write(row: Row): void {
    this.#requireRoom(this.row + 1);
    for (const [offset, column] of this.#columns.entries()) {
      try {
        this.#set(offset, column.cellOf(row[column.index]), column.style);
      } catch (error) {
        throw locate(error, { field: column.name });
      }
    }
    this.row++;
  }

  finish(): void {
    const { sheet, column, fitsWidths } = this.#place;
    this.#requireRoom(sheet.rowCount);
    if (!fitsWidths) return;
    this.#widths.forEach((width, offset) =>
      sheet.setWidth(column + offset, Math.min(width + 2, WIDEST_COLUMN)),
    );
  }

  #set(offset: number, value: CellValue, style: CellStyle): void {
    if (typeof value === 'string' && value.length > LONGEST_TEXT) {
      throw failed(
        `a cell holds at most ${LONGEST_TEXT} characters, and this text has ${value.length}`,
      );
    }
    this.#place.sheet.set(this.row, this.#place.column + offset, value, style);
    if (!this.#place.fitsWidths || typeof value === 'object') return;
    const width = Math.max(String(value).length, style.numberFormat?.length ?? 0);
    this.#widths[offset] = Math.max(this.#widths[offset], width);
  }

  #requireRoom(rows: number): void {
    const { kind } = this.#place;
    if (rows <= SHEET_SIZES[kind].rows) return;
    throw failed(
      `a sheet of an ${kind} workbook holds at most ${SHEET_SIZES[kind].rows} rows; split the output`,
    );
  }
}
