import { failed } from '../../../../errors.js';
import { quote } from '../../../../values/text.js';
import { columnName, parseCellReference, type SHEET_SIZES } from '../workbook.js';

export type BookKind = keyof typeof SHEET_SIZES;

/** Null leaves what the cell holds. Text is never taken for a formula. */
export type CellValue = string | number | boolean | { formula: string } | null;

/** The numbers are those of the xls format. */
export interface Look {
  font: string;
  size: number;
  isBold?: boolean;
  isItalic?: boolean;
  underline?: number;
  colour?: number;
  background?: number;
  alignment?: number;
  rotation?: number;
}

/** How the cells of one column are to look. Give the same object for each of them. */
export interface CellStyle {
  numberFormat?: string;
  /** For xls only. */
  look?: Look;
  /** A cell whose style to take, such as `B2` or `Other!B2`. */
  like?: string;
  /** Whether a cell that exists already keeps its own style. */
  yields?: boolean;
}

/** Rows and columns count from zero. */
export interface EditableSheet {
  /** One past its last row. */
  readonly rowCount: number;
  /** The number of a cell's style. Undefined if there is no such cell. */
  styleAt(row: number, column: number): number | undefined;
  set(row: number, column: number, value: CellValue, style: CellStyle): void;
  /** Takes out the rows from `start` on. The function given back puts them in at another row. */
  liftRows(start: number): (at: number) => void;
  /** In characters. */
  setWidth(column: number, width: number): void;
  /** For xls only. */
  protect?(password: string): void;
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

/** Gives the number of a cell's new style, from that of its present one. */
export type StyleResolver = (style: CellStyle, current: number) => number;

/** As in Kettle, a column's first cell settles the style of the rest. */
export function createStyleResolver(
  book: EditableBook,
  ownSheet: string,
  add: (base: number, style: CellStyle) => number,
): StyleResolver {
  const numbers = new Map<CellStyle, number>();
  return (style, current) => {
    const known = numbers.get(style);
    if (known !== undefined) return known;
    const like = style.like ? parseCellReference(style.like) : undefined;
    const lent = like && book.findSheet(like.sheet ?? ownSheet)?.styleAt(like.row, like.column);
    const number = add(lent ?? current, style);
    numbers.set(style, number);
    return number;
  };
}

export function requireSheetName(name: string): void {
  if (/^[^[\]:*?/\\]{1,31}$/.test(name) && !/^'|'$/.test(name)) return;
  throw failed(
    `${quote(name)} cannot name a sheet: it takes 1 to 31 characters, and none of []:*?/\\`,
  );
}

export function cannotPushDown(): Error {
  return failed(
    'rows cannot be pushed down in a sheet with formulas, merged cells, links, tables or rules',
  );
}

export function cannotOverwriteShared(row: number, column: number): Error {
  return failed(
    `other cells share the formula in ${columnName(column)}${row + 1}, so it cannot be overwritten`,
  );
}

export function cannotCopy(sheet: string): Error {
  return failed(
    `the template sheet ${quote(sheet)} has pictures, charts, notes or tables, which cannot be copied`,
  );
}
