import { buffer } from 'node:stream/consumers';
import { failed } from '../../../../errors.js';
import type { FileRef } from '../../../../files/file-ref.js';
import { quote } from '../../../../values/text.js';
import type { Doubt } from '../../../files/doubts.js';
import type { SHEET_SIZES } from '../workbook.js';

export type BookKind = keyof typeof SHEET_SIZES;

/** Null leaves what the cell holds. Text is never taken for a formula. */
export type CellValue = string | number | boolean | { formula: string } | null;

/** How the cells of one column are to look. Give the same object for each of them. */
export interface CellStyle {
  numberFormat?: string;
  /** A cell whose style to take, such as `B2` or `Other!B2`. */
  like?: string;
  /** Whether a cell that exists already keeps its own style. */
  yields?: boolean;
}

/** Rows and columns count from zero. */
export interface EditableSheet {
  /** One past its last row. */
  readonly rowCount: number;
  set(row: number, column: number, value: CellValue, style: CellStyle): void;
  /** Takes out the rows from `start` on. The function given back puts them in at another row. */
  liftRows(start: number): (at: number) => void;
  /** In characters. */
  setWidth(column: number, width: number): void;
}

export interface EditableBook {
  readonly startsIn1904: boolean;
  /** As in Excel, letter case does not matter. */
  findSheet(name: string): EditableSheet | undefined;
  /** Takes the place of a sheet of that name, or else comes last. */
  createSheet(name: string, copyOf?: string): EditableSheet;
  activate(name: string): void;
  hide(name: string): void;
  save(): AsyncIterable<Buffer> | Iterable<Buffer>;
}

const SIGNATURES = { xls: 'd0cf11e0', xlsx: '504b0304' };

/** A workbook to change in memory: what the file holds, or one with no sheets. */
export async function openEditable(
  kind: BookKind,
  file: FileRef | undefined,
  doubt: Doubt,
): Promise<EditableBook> {
  const head = file && (await buffer(await file.read({ start: 0, end: 4 })));
  if (head && head.toString('hex') !== SIGNATURES[kind]) {
    throw failed(`this is not an ${kind} workbook, so nothing can be added to it`);
  }
  if (kind === 'xlsx') return (await import('./xlsx-book.js')).XlsxBook.open(file);
  return (await import('./xls-book.js')).XlsBook.open(file, doubt);
}

export function requireSheetName(name: string): string {
  if (/^[^[\]:*?/\\]{1,31}$/.test(name) && !/^'|'$/.test(name)) return name;
  throw failed(
    `${quote(name)} cannot name a sheet: it takes 1 to 31 characters, and none of []:*?/\\`,
  );
}
