import { failed } from '../../../errors.js';
import { quote } from '../../../values/text.js';
import type { Doubt } from '../../files/doubts.js';
import {
  columnOf,
  ERROR_CELL,
  isDateFormat,
  serialOfWallTime,
  SHEET_SIZES,
  type Cell,
  type SheetRow,
  type Workbook,
} from './workbook.js';
import type { Attributes, PartListener, XlsxPackage } from './xlsx-package.js';

/** What all sheets of a workbook refer to. */
interface Shared {
  strings: string[];
  /** By style number. */
  showsDate: boolean[];
  startsIn1904: boolean;
  doubt: Doubt;
}

/** Sheets are streamed; only the table of shared strings is held in memory. */
export async function readXlsx(parts: XlsxPackage, doubt: Doubt): Promise<Workbook> {
  const { startsIn1904 } = parts;
  const strings = await readSharedStrings(parts);
  const shared = { strings, showsDate: await readDateStyles(parts), startsIn1904, doubt };
  return {
    sheetNames: [...parts.sheets.keys()],
    startsIn1904,
    async *rows(name) {
      const sheet = new SheetListener(shared);
      const chunks = parts.stream(parts.sheets.get(name) ?? '', sheet);
      try {
        while (!(await chunks.next()).done) yield sheet.rows.splice(0);
      } finally {
        await chunks.return(undefined);
      }
    },
  };
}

/** Gathers the text of a value or of a rich string, without its phonetic hints. */
class TextListener implements PartListener {
  #text?: string;
  #isInText = false;
  #isInHint = false;

  open(name: string): void {
    if (name === 'rPh') this.#isInHint = true;
    this.#isInText = name === 'v' || (name === 't' && !this.#isInHint);
    if (this.#isInText) this.#text ??= '';
  }

  text(text: string): void {
    if (this.#isInText) this.#text += text;
  }

  close(name: string): void {
    if (name === 'rPh') this.#isInHint = false;
    this.#isInText = false;
  }

  take(): string | undefined {
    const text = this.#text;
    this.#text = undefined;
    return text;
  }
}

/** Excel writes the characters that XML forbids as `_x000B_`. */
function unescapeText(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) =>
    String.fromCharCode(parseInt(code, 16)),
  );
}

async function readSharedStrings(parts: XlsxPackage): Promise<string[]> {
  const part = parts.partOf('sharedStrings');
  const strings: string[] = [];
  if (!part) return strings;
  const texts = new TextListener();
  await parts.parse(part, {
    open: (name) => texts.open(name),
    text: (text) => texts.text(text),
    close(name) {
      texts.close(name);
      if (name === 'si') strings.push(unescapeText(texts.take() ?? ''));
    },
  });
  return strings;
}

/** The built-in date formats, with those of East Asian editions. */
function isBuiltInDate(id: number): boolean {
  return [
    [14, 22],
    [27, 36],
    [45, 47],
    [50, 58],
  ].some(([from, to]) => id >= from && id <= to);
}

async function readDateStyles(parts: XlsxPackage): Promise<boolean[]> {
  const part = parts.partOf('styles');
  const showsDate: boolean[] = [];
  if (!part) return showsDate;
  const formats = new Map<string, string>();
  let isInCellStyles = false;
  await parts.parse(part, {
    open(name, { numFmtId: id = '0', formatCode = '' }) {
      if (name === 'numFmt') formats.set(id, formatCode);
      if (name === 'cellXfs') isInCellStyles = true;
      if (name !== 'xf' || !isInCellStyles) return;
      const format = formats.get(id);
      showsDate.push(format === undefined ? isBuiltInDate(Number(id)) : isDateFormat(format));
    },
    close(name) {
      if (name === 'cellXfs') isInCellStyles = false;
    },
  });
  return showsDate;
}

class SheetListener implements PartListener {
  readonly rows: SheetRow[] = [];
  readonly #shared: Shared;
  readonly #texts = new TextListener();
  #row: SheetRow = { index: -1, cells: [] };
  #column = -1;
  #cell: Attributes = {};
  #hasFormula = false;

  constructor(shared: Shared) {
    this.#shared = shared;
  }

  open(name: string, attributes: Attributes): void {
    if (name === 'c') this.#openCell(attributes);
    else if (name === 'row') this.#openRow(attributes);
    else if (name === 'f') this.#hasFormula = true;
    else this.#texts.open(name);
  }

  text(text: string): void {
    this.#texts.text(text);
  }

  close(name: string): void {
    if (name === 'c') this.#row.cells[this.#column] = this.#valueOf(this.#texts.take());
    else if (name === 'row') this.rows.push(this.#row);
    else this.#texts.close(name);
  }

  #openRow({ r: number }: Attributes): void {
    const index = number === undefined ? this.#row.index + 1 : Number(number) - 1;
    if (!(index > this.#row.index && index < SHEET_SIZES.xlsx.rows)) {
      throw failed(`the workbook is damaged: row ${index + 1} is out of order or out of range`);
    }
    this.#row = { index, cells: [] };
    this.#column = -1;
  }

  #openCell(attributes: Attributes): void {
    this.#cell = attributes;
    this.#hasFormula = false;
    this.#column = attributes.r === undefined ? this.#column + 1 : columnOf(attributes.r);
    if (this.#column < 0 || this.#column >= SHEET_SIZES.xlsx.columns) throw this.#damaged('');
  }

  #valueOf(text: string | undefined): Cell {
    const { t: type = 'n', s: style = '0' } = this.#cell;
    if (type === 'str' || type === 'inlineStr') return unescapeText(text ?? '');
    if (type === 'e') {
      this.#shared.doubt(ERROR_CELL);
      return undefined;
    }
    if (!text) return this.#hasFormula ? this.#uncalculated() : undefined;
    if (type === 'b') return text === '1' || text === 'true';
    const number = type === 'd' ? this.#serialOf(text) : Number(text);
    const value = type === 's' ? this.#shared.strings.at(number) : number;
    if (value === undefined || Number.isNaN(number)) throw this.#damaged(text);
    const isDate = type === 'd' || (type === 'n' && number >= 0 && this.#shared.showsDate[+style]);
    return isDate ? { serial: number } : value;
  }

  #serialOf(iso: string): number {
    const full = iso.includes('-') ? iso : `1899-12-31T${iso.replace('T', '')}`;
    const wall = Date.parse(full.includes('T') ? full.replace(/Z?$/, 'Z') : full);
    return serialOfWallTime(wall, this.#shared.startsIn1904);
  }

  #uncalculated(): number {
    this.#shared.doubt(
      'a formula has no stored result and is read as 0; open and save the workbook in a spreadsheet program',
    );
    return 0;
  }

  #damaged(text: string): Error {
    return failed(`the workbook is damaged: cell ${this.#cell.r ?? ''} holds ${quote(text)}`);
  }
}
