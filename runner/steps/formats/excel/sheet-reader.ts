import { describeFailure, failed, messageOf, toFailure } from '../../../errors.js';
import type { FileRef } from '../../../files/file-ref.js';
import type { Row } from '../../../rows/batch.js';
import type { RowWriter, Step } from '../../../transformation/step.js';
import type { Value } from '../../../values/types.js';
import { findZone, instantOfWallTime } from '../../../values/zones.js';
import type { Doubt } from '../../files/doubts.js';
import { ErrorNotes } from '../../text/read/input-errors.js';
import { createRepeater } from '../repeat.js';
import { compileCellReader, typeMismatch } from './cell-values.js';
import type { ExcelInputSettings } from './input-settings.js';
import { compileSuspicion } from './misreadings.js';
import {
  columnName,
  wallTimeOfSerial,
  type Cell,
  type DateCell,
  type Workbook,
} from './workbook.js';

export type SheetPlace = ExcelInputSettings['sheets'][number];

export interface OpenWorkbook {
  file: FileRef;
  book: Workbook;
  details: Value[];
  doubt: Doubt;
}

const NO_CELLS: Cell[] = [];

/** Turns one sheet into rows. */
export class SheetReader {
  readonly #step: Step<ExcelInputSettings>;
  readonly #source: OpenWorkbook;
  readonly #place: SheetPlace;
  readonly #writer: RowWriter;
  readonly #readers: ((cell: Cell) => Value)[];
  /** A field's is dropped once it has spoken. */
  readonly #suspicions: (ReturnType<typeof compileSuspicion> | undefined)[];
  readonly #repeat: (row: Row) => void;
  readonly #badRows: number[] = [];

  constructor(
    step: Step<ExcelInputSettings>,
    source: OpenWorkbook,
    place: SheetPlace,
    writer: RowWriter,
  ) {
    this.#step = step;
    this.#source = source;
    this.#place = place;
    this.#writer = writer;
    const { columns, isJxl } = step.settings;
    const zone = findZone();
    const instantOf = ({ serial }: DateCell) =>
      instantOfWallTime(wallTimeOfSerial(serial, source.book.startsIn1904, isJxl), zone);
    this.#readers = columns.map(({ field }) => compileCellReader(field, instantOf));
    this.#suspicions = columns.map(({ field }) => compileSuspicion(field));
    this.#repeat = createRepeater(columns);
  }

  async run(): Promise<void> {
    const about = { name: `${this.#source.file.name}_${this.#place.name}` };
    const notes = new ErrorNotes(this.#step, this.#step.settings.badRowNotes, about);
    await this.#readRows();
    await notes.add(this.#badRows);
    await notes.finish();
  }

  async #readRows(): Promise<void> {
    let next = this.#place.row + Number(this.#step.settings.hasHeader);
    for await (const rows of this.#source.book.rows(this.#place.name)) {
      this.#step.run.signal.throwIfAborted();
      for (const { index, cells } of rows) {
        for (; next <= index; next++) {
          if (!this.#add(next + 1, next === index ? cells : NO_CELLS)) return;
          if (this.#writer.isFull) await this.#writer.flush();
        }
      }
    }
  }

  /** False if no more rows of the sheet are wanted. */
  #add(number: number, cells: Cell[]): boolean {
    const { settings, metrics } = this.#step;
    const isEmpty = cells.every((cell) => cell === undefined || cell === '');
    const row = isEmpty && settings.skipsEmpty ? undefined : this.#convert(number, cells);
    if (row) {
      metrics.input++;
      this.#repeat(row);
      if (settings.fileField) row.push(this.#source.file.path);
      if (settings.sheetField) row.push(this.#place.name);
      if (settings.sheetRowField) row.push(number);
      if (settings.rowNumberField) row.push(metrics.input);
      row.push(...this.#source.details);
      this.#writer.add(row);
      if (metrics.input === settings.limit) return false;
    }
    return !(isEmpty && (settings.stopsOnEmpty || settings.predatesEmptyRows));
  }

  #convert(number: number, cells: Cell[]): Row | undefined {
    const { isStrict, skipsBadRows, columns } = this.#step.settings;
    const row: Row = [];
    for (let index = 0; index < columns.length; index++) {
      const cell = cells[this.#place.column + index];
      let error: unknown = isStrict ? typeMismatch(cell, columns[index].field) : undefined;
      try {
        row.push(this.#readers[index](cell));
      } catch (cause) {
        error ??= cause;
        row.push(null);
      }
      if (error === undefined) {
        this.#question(cell, number, index);
        continue;
      }
      this.#tolerate(error, number, index);
      if (skipsBadRows) return undefined;
    }
    return row;
  }

  #describeCell(row: number, index: number): string {
    return `sheet "${this.#place.name}", cell ${columnName(this.#place.column + index)}${row}`;
  }

  #question(cell: Cell, row: number, index: number): void {
    const cause = this.#suspicions[index]?.(cell);
    if (cause === undefined) return;
    this.#suspicions[index] = undefined;
    const { name } = this.#step.settings.columns[index].field;
    this.#source.doubt(`${this.#describeCell(row, index)}, field "${name}": ${cause}`);
  }

  #tolerate(error: unknown, row: number, index: number): void {
    const { settings, log } = this.#step;
    const cell = this.#describeCell(row, index);
    const place = { file: this.#source.file.path, row, field: settings.columns[index].field.name };
    const located = failed(`${cell}: ${messageOf(error)}`, place);
    if (!settings.ignoresErrors) throw located;
    log.warn(describeFailure(toFailure(located)));
    if (this.#badRows.at(-1) !== row) this.#badRows.push(row);
  }
}
