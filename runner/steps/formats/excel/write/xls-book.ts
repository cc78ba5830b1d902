import type * as SheetJs from '@e965/xlsx';
import { failed } from '../../../../errors.js';
import type { FileRef } from '../../../../files/file-ref.js';
import { equalsIgnoringCase } from '../../../../values/text.js';
import type { Doubt } from '../../../files/doubts.js';
import { loadFile } from '../../../files/file-sources.js';
import { sheetJs } from '../whole-workbook.js';
import type { CellStyle, CellValue, EditableBook, EditableSheet } from './editable.js';

/** Marks a workbook that has no fonts or colours to lose. */
const AUTHOR = 'Samovar';
const CELL_TYPES = { string: 's', number: 'n', boolean: 'b' } as const;

type Rows = (SheetJs.CellObject | undefined)[][];

/** The library writes values, number formats and widths, and neither fonts nor formulas. */
export class XlsBook implements EditableBook {
  readonly #book: SheetJs.WorkBook;

  private constructor(book: SheetJs.WorkBook) {
    this.#book = book;
  }

  static async open(file: FileRef | undefined, doubt: Doubt): Promise<XlsBook> {
    if (!file) return new XlsBook({ SheetNames: [], Sheets: {}, Props: { Author: AUTHOR } });
    const bytes = await loadFile({ file, info: await file.stat() });
    const book = sheetJs.read(bytes, {
      dense: true,
      cellNF: true,
      cellStyles: true,
      cellText: false,
    });
    const hasFormulas = Object.values(book.Sheets).some((sheet) =>
      rowsOf(sheet).some((cells) => cells.some((cell) => cell?.f)),
    );
    if (hasFormulas) throw failed('adding to this xls workbook would lose its formulas; use xlsx');
    if (book.Props?.Author !== AUTHOR) {
      doubt('adding to an xls workbook drops its fonts, colours and pictures; xlsx keeps them');
    }
    return new XlsBook({ ...book, Props: { Author: AUTHOR }, Custprops: undefined });
  }

  get startsIn1904(): boolean {
    return Boolean(this.#book.Workbook?.WBProps?.date1904);
  }

  findSheet(name: string): EditableSheet | undefined {
    const index = this.#indexOf(name);
    return index < 0 ? undefined : new XlsSheet(this.#book.Sheets[this.#book.SheetNames[index]]);
  }

  createSheet(name: string): EditableSheet {
    const index = this.#indexOf(name);
    this.#book.SheetNames[index < 0 ? this.#book.SheetNames.length : index] = name;
    return new XlsSheet((this.#book.Sheets[name] = {}));
  }

  /** The library always opens an xls workbook at its first sheet. */
  activate(): void {}

  hide(): void {
    throw failed('a sheet of an xls workbook cannot be hidden');
  }

  *save(): Iterable<Buffer> {
    for (const sheet of Object.values(this.#book.Sheets)) {
      const rows = rowsOf(sheet);
      const width = rows.reduce((most, cells) => Math.max(most, cells.length), 1);
      const end = { r: Math.max(rows.length - 1, 0), c: width - 1 };
      sheet['!ref'] = sheetJs.utils.encode_range({ r: 0, c: 0 }, end);
    }
    // Without shared strings, the library cuts text at 255 characters.
    yield sheetJs.write(this.#book, { type: 'buffer', bookType: 'biff8', bookSST: true }) as Buffer;
  }

  #indexOf(name: string): number {
    return this.#book.SheetNames.findIndex((one) => equalsIgnoringCase(one, name));
  }
}

/** Rows that the sheet lacks are holes. */
function rowsOf(sheet: SheetJs.WorkSheet): Rows {
  return (sheet['!data'] ??= []) as Rows;
}

class XlsSheet implements EditableSheet {
  readonly #sheet: SheetJs.WorkSheet;
  readonly #rows: Rows;

  constructor(sheet: SheetJs.WorkSheet) {
    this.#sheet = sheet;
    this.#rows = rowsOf(sheet);
  }

  get rowCount(): number {
    return this.#rows.length;
  }

  set(row: number, column: number, value: CellValue, style: CellStyle): void {
    const cells = (this.#rows[row] ??= []);
    if (value === null) return;
    if (typeof value === 'object') throw failed('an xls workbook cannot be given a formula');
    const old = cells[column];
    const format = old && style.yields ? old.z : (style.numberFormat ?? old?.z);
    cells[column] = { t: CELL_TYPES[typeof value as keyof typeof CELL_TYPES], v: value, z: format };
  }

  liftRows(start: number): (at: number) => void {
    const lifted = this.#rows.splice(start);
    return (at) => {
      lifted.forEach((cells, offset) => (this.#rows[at + offset] = cells));
      const merges = this.#sheet['!merges']?.filter((range) => range.s.r >= start) ?? [];
      for (const corner of merges.flatMap(({ s, e }) => [s, e])) corner.r += at - start;
    };
  }

  setWidth(column: number, width: number): void {
    (this.#sheet['!cols'] ??= [])[column] = { wch: width };
  }
}
