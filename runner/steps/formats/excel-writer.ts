import { failed, unsupported } from '../../errors.js';
import type { FileRef } from '../../files/file-ref.js';
import {
  choice,
  expanded,
  flag,
  group,
  integer,
  list,
  noEffect,
  refused,
  text,
  type Settings,
} from '../../kettle/settings.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { compileFormatter } from '../../values/conversion.js';
import type { Field } from '../../values/types.js';
import { outputAffinity } from '../files/output-name.js';
import { parseCellReference } from './excel/workbook.js';
import { requireSheetName, type BookKind, type EditableBook } from './excel/write/editable.js';
import { compileCellValue, TableWriter, type SheetColumn } from './excel/write/table-writer.js';
import {
  chooseFields,
  openSource,
  WORKBOOK_SETTINGS,
  writeWorkbooks,
  type OpenTable,
} from './excel/write/write-workbooks.js';

const REUSES = { new: false, reuse: true };

const SETTINGS = {
  ...WORKBOOK_SETTINGS,
  createFolder: flag('file/create_parent'),
  reusesFile: choice('file/if_file_exists', REUSES, true),
  reusesSheet: choice('file/if_sheet_exists', REUSES, true),
  activatesSheet: flag('makeSheetActive'),
  usesTemplateSheet: flag('template/sheet_enabled'),
  templateSheet: expanded('template/sheetname'),
  hidesTemplateSheet: flag('template/hidden'),
  startingCell: expanded('startingCell', 'A1'),
  pushesRowsDown: choice('rowWritingMethod', { overwrite: false, push: true }, false),
  appends: flag('appendLines'),
  appendOffset: integer('appendOffset', 0),
  emptyLines: integer('appendEmpty', 0),
  omitsSecondHeader: flag('appendOmitHeader'),
  keepsStyles: flag('leaveExistingStylesUnchanged'),
  fields: list(
    'fields/field',
    group({
      name: text('name'),
      title: text('title'),
      format: text('format'),
      titleStyleCell: text('titleStyleCell'),
      styleCell: text('styleCell'),
      isFormula: flag('formula'),
      unbuilt: refused(['commentField', 'hyperlinkField']),
      unused: noEffect('type', 'commentAuthorField'),
    }),
  ),
  unused: noEffect('forceFormulaRecalculation', 'file/stream_data', 'file/protected_by'),
};

type WriterSettings = Settings<typeof SETTINGS>;
type WriterStep = Step<WriterSettings>;

export default defineStep({
  ids: ['TypeExitExcelWriterStep'],
  summary: 'Writes rows to a sheet of a new or existing xlsx or xls workbook.',
  limits: [
    'The workbook is held in memory.',
    'Formulas are worked out when a spreadsheet program opens the file, not before.',
    'Rows are not pushed down in a sheet with formulas, merged cells, links, tables or rules.',
    'Writing a formula needs xlsx. A template sheet with pictures, charts, notes or tables cannot be copied.',
    'As in Kettle, only a sheet of an xls workbook is protected.',
  ],
  settings: SETTINGS,
  writes: true,
  validate({ settings }) {
    if (kindOf(settings) === 'xls' && settings.fields.some(({ isFormula }) => isFormula)) {
      throw unsupported('the setting <formula> is not supported for xls workbooks; use xlsx');
    }
  },
  affinity: ({ settings }) => outputAffinity(settings.naming),
  fields: sameFields,
  initialise: ({ settings }) => requireSheetName(settings.sheetName),
  run(step) {
    const { appends, splitsEvery } = step.settings;
    return writeWorkbooks(step, appends ? 0 : splitsEvery, (file, layout) =>
      openTable(step, file, layout),
    );
  },
});

function kindOf({ naming }: WriterSettings): BookKind {
  return naming.extension.toLowerCase() === 'xlsx' ? 'xlsx' : 'xls';
}

function compileCell(field: Field, isFormula: boolean, book: EditableBook): SheetColumn['cellOf'] {
  if (isFormula) {
    const format = compileFormatter(field);
    return (value) => {
      const formula = format(value)?.replace(/^=/, '');
      return formula ? { formula } : null;
    };
  }
  if (field.type === 'Boolean') return (value) => value as boolean | null;
  return compileCellValue(field, book.startsIn1904);
}

function compileColumns(
  { fields, keepsStyles: yields }: WriterSettings,
  book: EditableBook,
  layout?: Layout,
) {
  return chooseFields(fields, layout).map(({ name, index, field, own }): SheetColumn => ({
    index,
    name,
    title: own?.title || name,
    titleStyle: { like: own?.titleStyleCell, yields },
    style: {
      like: own?.styleCell,
      numberFormat: own?.format.replace(/^Image.*/, '') || undefined,
      yields,
    },
    cellOf: compileCell(field, own?.isFormula ?? false, book),
  }));
}

function openBook(step: WriterStep, existing: FileRef | undefined): Promise<EditableBook> {
  const kind = kindOf(step.settings);
  return openSource<EditableBook>(step, kind, existing, async (file) =>
    kind === 'xlsx'
      ? (await import('./excel/write/xlsx-book.js')).XlsxBook.open(file)
      : (await import('./excel/write/xls-book.js')).XlsBook.open(file),
  );
}

function createSheet(book: EditableBook, settings: WriterSettings, isBlankBook: boolean) {
  const { sheetName, usesTemplateSheet, templateSheet, hidesTemplateSheet, reusesSheet } = settings;
  // Kettle starts a blank workbook with the sheet in it, so a step that reuses sheets finds it there.
  if (!usesTemplateSheet || (isBlankBook && reusesSheet)) return book.createSheet(sheetName);
  const sheet = book.createSheet(sheetName, templateSheet);
  if (hidesTemplateSheet) book.hide(templateSheet);
  return sheet;
}

async function openTable(step: WriterStep, file: FileRef, layout?: Layout): Promise<OpenTable> {
  const { settings } = step;
  const { sheetName, appends, pushesRowsDown, fitsWidths } = settings;
  const existing = settings.reusesFile && (await file.stat()) ? file : undefined;
  const book = await openBook(step, existing);
  const reused = settings.reusesSheet ? book.findSheet(sheetName) : undefined;
  const sheet = reused ?? createSheet(book, settings, !existing && !settings.usesTemplate);
  if (settings.protectsSheet) sheet.protect?.(settings.password);
  if (settings.activatesSheet) book.activate(sheetName);

  const continues = existing !== undefined && reused !== undefined;
  const start = parseCellReference(settings.startingCell);
  const first = continues
    ? (appends ? sheet.rowCount : start.row) + settings.appendOffset
    : start.row;
  if (first < 0) throw failed(`the offset ${settings.appendOffset} leads above the first row`);
  const gap = continues ? Math.max(settings.emptyLines, 0) : 0;
  const gapBelow = pushesRowsDown && !appends ? gap : 0;
  const putBack = pushesRowsDown ? sheet.liftRows(first) : undefined;

  const place = {
    kind: kindOf(settings),
    sheet,
    row: first + gap - gapBelow,
    column: start.column,
    fitsWidths,
  };
  const table = new TableWriter(place, compileColumns(settings, book, layout));
  const hasHeader = settings.hasHeader && !(continues && settings.omitsSecondHeader);
  if (hasHeader) table.writeTitles();
  step.metrics.output += Number(hasHeader) + Number(settings.hasFooter);
  return { book, table, end: () => putBack?.(table.row + gapBelow) };
}
