import { failed } from '../../../../errors.js';
import type { FileRef } from '../../../../files/file-ref.js';
import { equalsIgnoringCase, quote } from '../../../../values/text.js';
import { loadFile } from '../../../files/file-sources.js';
import { sheetJs } from '../whole-workbook.js';
import { cannotCopy, createStyleResolver, type EditableBook } from './editable.js';
import {
  BIFF8,
  insertAfter,
  joinRecords,
  ofType,
  readSubstream,
  readText,
  record,
  startRecord,
  TYPE,
  writeText,
  type XlsRecord,
} from './xls-records.js';
import { XlsSheet } from './xls-sheet.js';
import { XlsStrings } from './xls-strings.js';
import { addStyle, plainStyleRecords } from './xls-styles.js';

/** The library's compound files come without types. */
interface CompoundFiles {
  read(bytes: Buffer, options: { type: 'buffer' }): object;
  write(container: object, options: { type: 'buffer' }): Buffer;
  find(container: object, path: string): { content: Uint8Array } | null;
  utils: { cfb_new(): object; cfb_add(container: object, path: string, bytes: Buffer): void };
}

const compoundFiles = sheetJs.CFB as CompoundFiles;
const STREAM = '/Workbook';
const UTF_16 = 1200;
const SELECTED_AND_SHOWN = 0x0600;

interface StoredSheet {
  name: string;
  /** The record that lists it: its offset, whether it is hidden, its name. */
  entry: XlsRecord;
  records: XlsRecord[];
  opened?: XlsSheet;
}

function emptyGlobals(): XlsRecord[] {
  return [
    startRecord('workbook'),
    record(TYPE.CodePage, UTF_16),
    record(TYPE.Window1, 360, 270, 14940, 9150, 0x38, 0, 0, 1, 600),
    record(TYPE.Date1904, 0),
    ...plainStyleRecords(),
    record(TYPE.SST, 0, 0, 0, 0),
    record(TYPE.EOF),
  ];
}

function emptySheet(): XlsRecord[] {
  const view = record(TYPE.Window2, 0xb6, 0, 0, 64, 0, 0, 0, 0, 0);
  return [
    startRecord('sheet'),
    record(TYPE.DefColWidth, 8),
    record(TYPE.Dimensions),
    view,
    record(TYPE.EOF),
  ];
}

/**
 * Edits a workbook's own records, so that all that it does not touch is kept. No library writes
 * xls with fonts, formulas or long texts.
 */
export class XlsBook implements EditableBook {
  readonly #container: object;
  readonly #globals: XlsRecord[];
  readonly #sheets: StoredSheet[];
  readonly #strings: XlsStrings;

  private constructor(container: object, stream: Buffer) {
    this.#container = container;
    this.#globals = readSubstream(stream, 0);
    this.#strings = new XlsStrings(this.#globals);
    this.#sheets = ofType(this.#globals, TYPE.BoundSheet).map((entry) => ({
      name: readText(entry.data, 6, 1),
      entry,
      records: readSubstream(stream, entry.data.readUInt32LE(0)),
    }));
  }

  static async open(file?: FileRef): Promise<XlsBook> {
    if (!file) return new XlsBook(compoundFiles.utils.cfb_new(), joinRecords(emptyGlobals()));
    const bytes = await loadFile({ file, info: await file.stat() });
    const container = compoundFiles.read(bytes, { type: 'buffer' });
    const stream = Buffer.from(compoundFiles.find(container, STREAM)?.content ?? []);
    if (stream.length < 6 || stream.readUInt16LE(4) !== BIFF8) {
      throw failed('only an Excel 97-2003 workbook with no password can be added to');
    }
    return new XlsBook(container, stream);
  }

  get startsIn1904(): boolean {
    return ofType(this.#globals, TYPE.Date1904).at(0)?.data[0] === 1;
  }

  get sheetNames(): string[] {
    return this.#sheets.map(({ name }) => name);
  }

  findSheet(name: string): XlsSheet | undefined {
    const stored = this.#find(name);
    return stored && (stored.opened ?? this.#load(stored));
  }

  createSheet(name: string, copyOf?: string): XlsSheet {
    const records = copyOf === undefined ? emptySheet() : this.#copy(copyOf);
    const stored = this.#find(name) ?? this.#addSheet(name);
    stored.records = records;
    stored.entry.data.writeUInt16LE(0, 4);
    if (this.#sheets.length === 1) this.activate(name);
    return this.#load(stored);
  }

  activate(name: string): void {
    const active = this.#require(name);
    ofType(this.#globals, TYPE.Window1).at(0)?.data.writeUInt16LE(this.#sheets.indexOf(active), 10);
    for (const stored of this.#sheets) select(stored.records, stored === active);
  }

  hide(name: string): void {
    this.#require(name).entry.data[4] = 1;
  }

  *save(): Iterable<Buffer> {
    this.#strings.finish();
    const sheets = this.#sheets.map(({ opened, records }) =>
      joinRecords(opened?.toRecords() ?? records),
    );
    let offset = joinRecords(this.#globals).length;
    for (const [index, { entry }] of this.#sheets.entries()) {
      entry.data.writeUInt32LE(offset, 0);
      offset += sheets[index].length;
    }
    const stream = Buffer.concat([joinRecords(this.#globals), ...sheets]);
    compoundFiles.utils.cfb_add(this.#container, STREAM, stream);
    yield compoundFiles.write(this.#container, { type: 'buffer' });
  }

  #find(name: string): StoredSheet | undefined {
    return this.#sheets.find((stored) => equalsIgnoringCase(stored.name, name));
  }

  #require(name: string): StoredSheet {
    const stored = this.#find(name);
    if (!stored) throw failed(`the workbook has no sheet ${quote(name)}`);
    return stored;
  }

  #addSheet(name: string): StoredSheet {
    const entry = record(TYPE.BoundSheet, 0, 0, 0, writeText(name, 1));
    insertAfter(this.#globals, [this.#sheets.length > 0 ? TYPE.BoundSheet : TYPE.Style], entry);
    const stored = { name, entry, records: [] };
    this.#sheets.push(stored);
    return stored;
  }

  #copy(name: string): XlsRecord[] {
    const records = this.#require(name).records.map(({ type, data }) => record(type, data));
    if (ofType(records, TYPE.Obj).length > 0) throw cannotCopy(name);
    select(records, false);
    return records;
  }

  #load(stored: StoredSheet): XlsSheet {
    const resolve = createStyleResolver(this, stored.name, (base, style) =>
      addStyle(this.#globals, base, style),
    );
    return (stored.opened = new XlsSheet(stored.records, this.#strings, resolve));
  }
}

function select(sheet: readonly XlsRecord[], isSelected: boolean): void {
  const view = ofType(sheet, TYPE.Window2).at(-1)?.data;
  const others = (view?.readUInt16LE(0) ?? 0) & ~SELECTED_AND_SHOWN;
  view?.writeUInt16LE(isSelected ? others | SELECTED_AND_SHOWN : others, 0);
}
