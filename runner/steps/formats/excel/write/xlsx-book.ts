import type { Element } from '@xmldom/xmldom';
import { failed } from '../../../../errors.js';
import type { FileRef } from '../../../../files/file-ref.js';
import { equalsIgnoringCase, quote } from '../../../../values/text.js';
import { relationshipsPart } from '../xlsx-package.js';
import { cannotCopy, createStyleResolver, type EditableBook } from './editable.js';
import { addChild, childrenOf, MAIN_NAMESPACE, RELATIONSHIPS, XlsxParts } from './xlsx-parts.js';
import { XlsxSheet } from './xlsx-sheet.js';
import { XlsxStyles } from './xlsx-styles.js';

const EMPTY_SHEET = `<worksheet xmlns="${MAIN_NAMESPACE}"><sheetData/></worksheet>`;
const SELECTED = /(<(?:\w+:)?sheetView\b[^>]*?)\stabSelected="\w+"/;
/** The elements that must come after `calcPr`. */
const AFTER_CALCULATION =
  'oleSize customWorkbookViews pivotCaches smartTagPr smartTagTypes webPublishing fileRecoveryPr webPublishObjects extLst'.split(
    ' ',
  );

/** Edits a workbook's own XML, so that all that it does not touch is kept: styles, charts, macros. */
export class XlsxBook implements EditableBook {
  readonly startsIn1904: boolean;
  readonly #parts: XlsxParts;
  readonly #workbook: Element;
  readonly #styles: XlsxStyles;
  /** By the sheet's name in lower case. */
  readonly #partOfSheet = new Map<string, string>();
  /** By part. */
  readonly #opened = new Map<string, XlsxSheet>();

  private constructor(parts: XlsxParts) {
    this.#parts = parts;
    this.#workbook = parts.edit(parts.workbookPart);
    this.#styles = new XlsxStyles(parts);
    this.startsIn1904 = parts.original?.startsIn1904 ?? false;
    parts.original?.sheets.forEach((part, name) => this.#partOfSheet.set(name.toLowerCase(), part));
  }

  static async open(file?: FileRef): Promise<XlsxBook> {
    return new XlsxBook(await XlsxParts.open(file));
  }

  findSheet(name: string): XlsxSheet | undefined {
    const part = this.#partOfSheet.get(name.toLowerCase());
    return part === undefined ? undefined : (this.#opened.get(part) ?? this.#load(part, name));
  }

  createSheet(name: string, copyOf?: string): XlsxSheet {
    const source = copyOf === undefined ? undefined : this.#templatePart(copyOf);
    const xml = source ? this.#parts.text(source).replace(SELECTED, '$1') : EMPTY_SHEET;
    const links = source && this.#parts.bytes.get(relationshipsPart(source));
    const part = this.#partOfSheet.get(name.toLowerCase()) ?? this.#addSheet(name);
    this.#parts.bytes.set(part, Buffer.from(xml));
    if (links) this.#parts.bytes.set(relationshipsPart(part), links);
    else this.#parts.bytes.delete(relationshipsPart(part));
    this.#entryOf(name).removeAttribute('state');
    return this.#load(part, name);
  }

  activate(name: string): void {
    const views = this.#child('bookViews', ['sheets']);
    const view = childrenOf(views, 'workbookView').at(0) ?? addChild(views, 'workbookView');
    view.setAttribute('activeTab', String(this.#entries.indexOf(this.#entryOf(name))));
    // A sheet that stayed selected would be grouped with this one, and get what is typed here.
    for (const part of this.#partOfSheet.values()) {
      this.#parts.bytes.set(part, Buffer.from(this.#parts.text(part).replace(SELECTED, '$1')));
    }
  }

  hide(name: string): void {
    this.#entryOf(name).setAttribute('state', 'hidden');
  }

  save(): AsyncIterable<Buffer> {
    for (const [part, sheet] of this.#opened) this.#parts.bytes.set(part, sheet.toBuffer());
    this.#parts.dropCalculationChain();
    this.#child('calcPr', AFTER_CALCULATION).setAttribute('fullCalcOnLoad', '1');
    return this.#parts.pack();
  }

  get #entries(): Element[] {
    return childrenOf(this.#child('sheets'), 'sheet');
  }

  #child(name: string, before?: readonly string[]): Element {
    return childrenOf(this.#workbook, name).at(0) ?? addChild(this.#workbook, name, {}, before);
  }

  #entryOf(name: string): Element {
    const entry = this.#entries.find((one) =>
      equalsIgnoringCase(one.getAttribute('name') ?? '', name),
    );
    if (!entry) throw failed(`the workbook has no sheet ${quote(name)}`);
    return entry;
  }

  #addSheet(name: string): string {
    const { part, id } = this.#parts.add('worksheet', EMPTY_SHEET);
    const taken = this.#entries.map((entry) => Number(entry.getAttribute('sheetId')));
    const sheetId = String(Math.max(0, ...taken) + 1);
    addChild(this.#child('sheets'), 'sheet', { name, sheetId }).setAttributeNS(
      RELATIONSHIPS,
      'r:id',
      id,
    );
    this.#partOfSheet.set(name.toLowerCase(), part);
    return part;
  }

  #templatePart(name: string): string {
    const part = this.#partOfSheet.get(name.toLowerCase());
    if (part === undefined) throw failed(`the workbook has no template sheet ${quote(name)}`);
    const links = this.#parts.bytes.get(relationshipsPart(part))?.toString() ?? '';
    if (/Type="[^"]*\/(?!hyperlink"|printerSettings")\w+"/.test(links)) {
      throw cannotCopy(name);
    }
    return part;
  }

  #load(part: string, name: string): XlsxSheet {
    const resolve = createStyleResolver(this, name, (base, { numberFormat }) =>
      numberFormat ? this.#styles.withFormat(base, numberFormat) : base,
    );
    const sheet = new XlsxSheet(this.#parts.text(part), resolve);
    this.#opened.set(part, sheet);
    return sheet;
  }
}
