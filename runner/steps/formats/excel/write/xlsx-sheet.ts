import { failed } from '../../../../errors.js';
import { createEscaper } from '../../xml/markup.js';
import { columnName, columnOf } from '../workbook.js';
import {
  cannotOverwriteShared,
  cannotPushDown,
  type CellStyle,
  type CellValue,
  type EditableSheet,
  type StyleResolver,
} from './editable.js';

const SHEET_DATA = /<sheetData\s*\/>|<sheetData\s*>([^]*)<\/sheetData>/;
const ROW = /<row\b([^>]*?)(?:\/>|>([^]*?)<\/row>)/g;
const CELL = /<c\b([^>]*?)(?:\/>|>([^]*?)<\/c>)/g;
const PLACE = /\s(?:r|spans)="([^"]*)"/g;
/** What names rows by number, and so would be wrong once they move. */
const NAMES_ROWS = /<(f|mergeCell|hyperlink|tablePart|conditionalFormatting|dataValidation)[\s>]/;
/** Excel spells control characters as `_x0001_`, so text that looks like that is escaped too. */
const NEEDS_CODE = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]|_(?=x[\da-fA-F]{4}_)/gu;

const escape = createEscaper('transformer').text;

/** A row or cell, less its place. */
interface Piece {
  attributes: string;
  content: string;
}

/** Some writers give every element a prefix. */
function withoutPrefix(xml: string): string {
  const prefix = /<(\w+):worksheet\b/.exec(xml)?.[1];
  if (!prefix) return xml;
  return xml
    .replace(new RegExp(`<(/?)${prefix}:`, 'g'), '<$1')
    .replace(`xmlns:${prefix}=`, 'xmlns=');
}

/** By position, with holes. One that does not state its place follows the one before. */
function piecesOf(xml: string, pattern: RegExp, indexOf: (place: string) => number): Piece[] {
  const pieces: Piece[] = [];
  for (const [, attributes, content = ''] of xml.matchAll(pattern)) {
    const place = /\sr="([^"]*)"/.exec(attributes)?.[1];
    const index = place === undefined ? pieces.length : indexOf(place);
    pieces[index] = { attributes: attributes.replace(PLACE, ''), content };
  }
  return pieces;
}

function styleNumberOf(cell: Piece | undefined): number {
  return Number(/\ss="(\d+)"/.exec(cell?.attributes ?? '')?.[1] ?? 0);
}

function pieceOf(value: CellValue): Piece {
  if (value === null) return { attributes: '', content: '' };
  if (typeof value === 'object')
    return { attributes: '', content: `<f>${escape(value.formula)}</f>` };
  if (typeof value === 'boolean')
    return { attributes: ' t="b"', content: `<v>${Number(value)}</v>` };
  if (typeof value === 'number') {
    if (Number.isFinite(value)) return { attributes: '', content: `<v>${value}</v>` };
    return { attributes: ' t="e"', content: `<v>${Number.isNaN(value) ? '#NUM!' : '#DIV/0!'}</v>` };
  }
  const coded = value.replace(
    NEEDS_CODE,
    (one) => `_x${one.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );
  return {
    attributes: ' t="inlineStr"',
    content: `<is><t xml:space="preserve">${escape(coded)}</t></is>`,
  };
}

function writeCells(cells: readonly Piece[], row: number): string {
  const written = cells.map(
    ({ attributes, content }, column) =>
      `<c r="${columnName(column)}${row + 1}"${attributes}>${content}</c>`,
  );
  return written.join('');
}

/** A sheet's XML. Rows stay text, which takes far less memory than a tree; one is open at a time. */
export class XlsxSheet implements EditableSheet {
  #head: string;
  readonly #tail: string;
  readonly #rows: Piece[];
  readonly #resolveStyle: StyleResolver;
  readonly #widths = new Map<number, number>();
  #open?: { index: number; cells: Piece[] };

  constructor(stored: string, resolveStyle: StyleResolver) {
    const xml = withoutPrefix(stored);
    const data = SHEET_DATA.exec(xml);
    if (!data) throw failed('the sheet has no cells; it may be a chart');
    this.#head = xml.slice(0, data.index).replace(/<dimension\b[^>]*\/>/, '');
    this.#tail = xml.slice(data.index + data[0].length);
    this.#rows = piecesOf(data.at(1) ?? '', ROW, (place) => Number(place) - 1);
    this.#resolveStyle = resolveStyle;
  }

  get rowCount(): number {
    return this.#rows.length;
  }

  styleAt(row: number, column: number): number | undefined {
    const cells = this.#open?.index === row ? this.#open.cells : this.#cellsAt(row);
    return column in cells ? styleNumberOf(cells[column]) : undefined;
  }

  set(row: number, column: number, value: CellValue, style: CellStyle): void {
    const cells = this.#openRow(row);
    const old = cells.at(column);
    const number =
      old && style.yields ? styleNumberOf(old) : this.#resolveStyle(style, styleNumberOf(old));
    if (value !== null && old && /<f\b[^>]*\sref=/.test(old.content)) {
      throw cannotOverwriteShared(row, column);
    }
    const { attributes, content } = value === null && old ? old : pieceOf(value);
    const unstyled = old ? attributes.replace(/\ss="\d+"/, '') : attributes;
    cells[column] = { attributes: number === 0 ? unstyled : ` s="${number}"${unstyled}`, content };
  }

  liftRows(start: number): (at: number) => void {
    this.#closeRow();
    const namesRows =
      NAMES_ROWS.test(this.#tail) || this.#rows.some(({ content }) => NAMES_ROWS.test(content));
    if (start < this.#rows.length && namesRows) {
      throw cannotPushDown();
    }
    const lifted = this.#rows.splice(start);
    return (at) => {
      this.#closeRow();
      lifted.forEach(({ attributes, content }, offset) => {
        const cells = piecesOf(content, CELL, columnOf);
        this.#rows[at + offset] = { attributes, content: writeCells(cells, at + offset) };
      });
    };
  }

  setWidth(column: number, width: number): void {
    this.#widths.set(column + 1, width);
  }

  toBuffer(): Buffer {
    this.#closeRow();
    if (this.#widths.size > 0) this.#writeWidths();
    const chunks = [Buffer.from(`${this.#head}<sheetData>`)];
    this.#rows.forEach(({ attributes, content }, index) => {
      chunks.push(Buffer.from(`<row r="${index + 1}"${attributes}>${content}</row>`));
    });
    return Buffer.concat([...chunks, Buffer.from(`</sheetData>${this.#tail}`)]);
  }

  #cellsAt(row: number): Piece[] {
    return piecesOf(this.#rows.at(row)?.content ?? '', CELL, columnOf);
  }

  #openRow(index: number): Piece[] {
    if (this.#open?.index === index) return this.#open.cells;
    this.#closeRow();
    this.#rows[index] ??= { attributes: '', content: '' };
    return (this.#open = { index, cells: this.#cellsAt(index) }).cells;
  }

  #closeRow(): void {
    if (!this.#open) return;
    this.#rows[this.#open.index].content = writeCells(this.#open.cells, this.#open.index);
    this.#open = undefined;
  }

  /** Ranges of columns may not overlap, so the stored ones are taken apart first. */
  #writeWidths(): void {
    const columns: string[] = [];
    for (const [, attributes] of this.#head.matchAll(/<col\b([^>]*?)\/?>/g)) {
      const bound = (name: string) => Number(new RegExp(`${name}="(\\d+)"`).exec(attributes)?.[1]);
      const rest = attributes.replace(/\s(min|max)="\d+"/g, '');
      for (let at = bound('min'), last = bound('max'); at <= last; at++) columns[at] = rest;
    }
    for (const [column, width] of this.#widths) {
      const rest = columns.at(column)?.replace(/\s(width|customWidth)="[^"]*"/g, '') ?? '';
      columns[column] = `${rest} width="${width}" customWidth="1"`;
    }
    const written = columns.map((rest, column) => `<col min="${column}" max="${column}"${rest}/>`);
    this.#head = `${this.#head.replace(/<cols\b[^]*/, '')}<cols>${written.join('')}</cols>`;
  }
}
