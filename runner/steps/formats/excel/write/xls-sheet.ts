import { failed } from '../../../../errors.js';
import {
  cannotOverwriteShared,
  cannotPushDown,
  type CellStyle,
  type CellValue,
  type EditableSheet,
  type StyleResolver,
} from './editable.js';
import { insertAfter, ofType, record, TYPE, type XlsRecord } from './xls-records.js';
import type { XlsStrings } from './xls-strings.js';
import { PLAIN_STYLE } from './xls-styles.js';

const SINGLE_CELLS = [
  TYPE.Blank,
  TYPE.Number,
  TYPE.Label,
  TYPE.LabelSst,
  TYPE.BoolErr,
  TYPE.RK,
  TYPE.Formula,
];
const SHARED_FORMULAS = [TYPE.ShrFmla, TYPE.Array, TYPE.Table];
const AFTER_FORMULA = [...SHARED_FORMULAS, TYPE.String, TYPE.Continue];
const NAMES_ROWS = [TYPE.Formula, TYPE.MergeCells, TYPE.HLink, TYPE.CondFmt, TYPE.Dv];
const ERRORS = { notANumber: 0x24, divisionByZero: 0x07 };
const DEFAULT_HEIGHT = 255;

/** A record that starts with row, column and style, then those that belong to its formula. */
type Cell = XlsRecord[];

interface SheetRow {
  /** Its height and style. */
  header?: XlsRecord;
  cells: (Cell | undefined)[];
}

function rowRecord(height: number): XlsRecord {
  const flags = height === DEFAULT_HEIGHT ? 0x100 : 0x140;
  return record(TYPE.Row, 0, 0, 0, height, 0, 0, flags, PLAIN_STYLE);
}

/** The hash that Excel compares with what is typed. It guards against slips, and hides nothing. */
function passwordHash(password: string): number {
  const rotate = (bits: number) => ((bits << 1) & 0x7fff) | (bits >> 14);
  const codes = Buffer.from(password, 'latin1');
  const hash = codes.reduceRight((bits, code) => rotate(bits ^ code), 0);
  return password === '' ? 0 : hash ^ codes.length ^ 0xce4b;
}

/** A sheet's records: those before its cells, the cells, and those after them. */
export class XlsSheet implements EditableSheet {
  #head: XlsRecord[];
  readonly #tail: XlsRecord[];
  readonly #rows: SheetRow[] = [];
  readonly #strings: XlsStrings;
  readonly #resolveStyle: StyleResolver;

  constructor(records: readonly XlsRecord[], strings: XlsStrings, resolveStyle: StyleResolver) {
    let at = records.findIndex(({ type }) => type === TYPE.Dimensions);
    if (at < 0) throw failed('the sheet has no cells; it may be a chart');
    this.#head = records.slice(0, at++);
    for (let last: Cell | undefined = []; (last = this.#take(records[at], last));) at++;
    this.#tail = records.slice(at);
    this.#strings = strings;
    this.#resolveStyle = resolveStyle;
  }

  get rowCount(): number {
    return this.#rows.length;
  }

  styleAt(row: number, column: number): number | undefined {
    return this.#rows.at(row)?.cells[column]?.[0].data.readUInt16LE(4);
  }

  set(row: number, column: number, value: CellValue, style: CellStyle): void {
    const { cells } = this.#row(row);
    const [old, current] = [cells[column], this.styleAt(row, column)];
    if (value !== null && old?.some(({ type }) => SHARED_FORMULAS.includes(type))) {
      throw cannotOverwriteShared(row, column);
    }
    const number =
      current !== undefined && style.yields
        ? current
        : this.#resolveStyle(style, current ?? PLAIN_STYLE);
    const cell = (cells[column] = value === null && old ? old : [this.#recordOf(value)]);
    cell[0].data.writeUInt16LE(column, 2);
    cell[0].data.writeUInt16LE(number, 4);
  }

  liftRows(start: number): (at: number) => void {
    if (start < this.rowCount && this.toRecords().some(({ type }) => NAMES_ROWS.includes(type))) {
      throw cannotPushDown();
    }
    const lifted = this.#rows.splice(start);
    return (at) => lifted.forEach((row, offset) => (this.#rows[at + offset] = row));
  }

  setWidth(column: number, width: number): void {
    const ranges = ofType(this.#head, TYPE.ColInfo);
    const [firstOf, lastOf] = [0, 2].map(
      (at) =>
        ({ data }: XlsRecord) =>
          data.readUInt16LE(at),
    );
    const around = ranges.find((range) => firstOf(range) <= column && column <= lastOf(range));
    const rest = around?.data.subarray(6) ?? Buffer.of(PLAIN_STYLE, 0, 0, 0, 0, 0);
    const pieces = [record(TYPE.ColInfo, column, column, width * 256, rest)];
    const keep = (first: number, last: number, { data }: XlsRecord) =>
      first <= last && pieces.push(record(TYPE.ColInfo, first, last, data.subarray(4)));
    for (const range of ranges) {
      keep(firstOf(range), Math.min(lastOf(range), column - 1), range);
      keep(Math.max(firstOf(range), column + 1), lastOf(range), range);
    }
    pieces.sort((a, b) => firstOf(a) - firstOf(b));
    this.#head = [...this.#head.filter(({ type }) => type !== TYPE.ColInfo), ...pieces];
  }

  /** In twentieths of a point. */
  setHeight(row: number, height: number): void {
    this.#row(row).header = rowRecord(height);
  }

  protect(password: string): void {
    this.#head = this.#head.filter(({ type }) => type !== TYPE.Protect && type !== TYPE.Password);
    const at = this.#head.findIndex(
      ({ type }) => type === TYPE.DefColWidth || type === TYPE.ColInfo,
    );
    const added = [record(TYPE.Protect, 1), record(TYPE.Password, passwordHash(password))];
    this.#head.splice(at < 0 ? this.#head.length : at, 0, ...added);
  }

  toRecords(): XlsRecord[] {
    const body: XlsRecord[] = [];
    let width = 0;
    this.#rows.forEach(({ header = rowRecord(DEFAULT_HEIGHT), cells }, row) => {
      width = Math.max(width, cells.length);
      body.push(record(TYPE.Row, row, 0, cells.length, header.data.subarray(6)));
      for (const cell of cells) {
        cell?.[0].data.writeUInt16LE(row, 0);
        body.push(...(cell ?? []));
      }
    });
    const head = this.#head.filter(({ type }) => type !== TYPE.Uncalced);
    // This makes Excel work the formulas out again.
    if (body.some(({ type }) => type === TYPE.Formula))
      insertAfter(head, [TYPE.BOF], record(TYPE.Uncalced, 0));
    const size = record(
      TYPE.Dimensions,
      0,
      0,
      this.rowCount & 0xffff,
      this.rowCount >> 16,
      0,
      width,
      0,
    );
    return head.concat(size, body, this.#tail);
  }

  #row(index: number): SheetRow {
    return (this.#rows[index] ??= { cells: [] });
  }

  /** Files a stored record under its row, and gives the latest cell. Undefined once the cells end. */
  #take(stored: XlsRecord, last: Cell): Cell | undefined {
    const { type, data } = stored;
    if (AFTER_FORMULA.includes(type)) {
      last.push(stored);
    } else if (type === TYPE.Row) {
      this.#row(data.readUInt16LE(0)).header = stored;
    } else if (type === TYPE.MulRk || type === TYPE.MulBlank) {
      const [single, size] = type === TYPE.MulRk ? [TYPE.RK, 6] : [TYPE.Blank, 2];
      const { cells } = this.#row(data.readUInt16LE(0));
      for (let at = 4, column = data.readUInt16LE(2); at < data.length - 2; at += size, column++) {
        cells[column] = [record(single, 0, column, data.subarray(at, at + size))];
      }
    } else {
      if (!SINGLE_CELLS.includes(type)) return undefined;
      return (this.#row(data.readUInt16LE(0)).cells[data.readUInt16LE(2)] = [stored]);
    }
    return last;
  }

  #recordOf(value: CellValue): XlsRecord {
    const cell = (type: number, size: number) => ({
      type,
      data: Buffer.allocUnsafe(6 + size).fill(0),
    });
    if (value === null) return cell(TYPE.Blank, 0);
    if (typeof value === 'object') throw failed('an xls workbook cannot be given a formula');
    if (typeof value === 'string') {
      const label = cell(TYPE.LabelSst, 4);
      label.data.writeUInt32LE(this.#strings.indexOf(value), 6);
      return label;
    }
    if (typeof value === 'boolean') return record(TYPE.BoolErr, 0, 0, 0, Number(value));
    if (!Number.isFinite(value)) {
      const code = Number.isNaN(value) ? ERRORS.notANumber : ERRORS.divisionByZero;
      return record(TYPE.BoolErr, 0, 0, 0, Buffer.of(code, 1));
    }
    const number = cell(TYPE.Number, 8);
    number.data.writeDoubleLE(value, 6);
    return number;
  }
}
