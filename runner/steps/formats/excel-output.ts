import type { FileRef } from '../../files/file-ref.js';
import {
  expandedInteger,
  flag,
  group,
  list,
  noEffect,
  refused,
  text,
  type Settings,
} from '../../kettle/settings.js';
import type { Layout } from '../../rows/layout.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { isNumeric } from '../../values/type-names.js';
import type { ValueType } from '../../values/types.js';
import { outputAffinity } from '../files/output-name.js';
import { HEADER_LOOK, ROW_LOOK } from './excel/output-looks.js';
import { requireSheetName } from './excel/write/editable.js';
import { compileCellValue, TableWriter, type SheetColumn } from './excel/write/table-writer.js';
import {
  chooseFields,
  openSource,
  WORKBOOK_SETTINGS,
  writeWorkbooks,
  type OpenTable,
} from './excel/write/write-workbooks.js';
import { XlsBook } from './excel/write/xls-book.js';

const SETTINGS = {
  ...WORKBOOK_SETTINGS,
  append: flag('append'),
  nullIsBlank: flag('file/nullisblank'),
  fields: list(
    'fields/field',
    group({ name: text('name'), mask: text('format'), type: noEffect('type') }),
  ),
  headerLook: HEADER_LOOK,
  headerHeight: expandedInteger('custom/header_row_height', 0),
  rowLook: ROW_LOOK,
  headerImage: refused('custom/header_image'),
  unused: noEffect('encoding', 'file/usetempfiles', 'file/tempdirectory', 'template/append'),
};

const EXCEL_DATE_CODES: Partial<Record<string, string>> = { S: '0', E: 'd', a: 'AM/PM' };

export default defineStep({
  ids: ['ExcelOutput'],
  summary: 'Writes rows to a sheet of an xls workbook.',
  limits: [
    'As in Kettle 8.2, a new sheet gets a header even if the header is turned off.',
    'The workbook is held in memory. A template sheet with pictures, charts or notes cannot be copied.',
  ],
  departures: [
    'Appending always keeps the file. Kettle replaces one that differs from the template.',
    'Rows get their font colour even under a black header. Kettle leaves them black then.',
    'With "null is blank", a row stays together. Kettle moves later values up into the blank.',
  ],
  settings: SETTINGS,
  writes: true,
  affinity: ({ settings }) => outputAffinity(settings.naming),
  fields: sameFields,
  initialise: ({ settings }) => requireSheetName(settings.sheetName),
  run: (step) =>
    writeWorkbooks(step, step.settings.splitsEvery, (file, layout) =>
      openTable(step, file, layout),
    ),
});

/** The mask is Java's, and most of it means the same in Excel. */
function numberFormatOf(type: ValueType, mask: string): string | undefined {
  if (isNumeric(type)) return mask.replace('E0', 'E+0').replaceAll("'", '"') || '###,###.00';
  if (type !== 'Date') return undefined;
  const translate = (code: string) => EXCEL_DATE_CODES[code] ?? `"${code.slice(1, -1)}"`;
  return mask.replace(/'[^']*'|[SEa]/g, translate) || 'm/d/yy h:mm';
}

async function openTable(
  step: Step<Settings<typeof SETTINGS>>,
  file: FileRef,
  layout?: Layout,
): Promise<OpenTable> {
  const { append, sheetName, nullIsBlank, fields, fitsWidths, ...settings } = step.settings;
  const existing = append && (await file.stat()) ? file : undefined;
  const book = await openSource(step, 'xls', existing, (source) => XlsBook.open(source));
  const titleStyle = { look: settings.headerLook };
  const columns = chooseFields(fields, layout).map(({ name, index, field, own }): SheetColumn => {
    const convert = compileCellValue(field, book.startsIn1904);
    const style = {
      look: settings.rowLook,
      numberFormat: numberFormatOf(field.type, own?.mask ?? ''),
    };
    const empty = nullIsBlank ? null : '';
    return {
      index,
      name,
      title: name,
      titleStyle,
      style,
      cellOf: (value) => convert(value) ?? empty,
    };
  });
  const found = book.findSheet(sheetName);
  const sheet =
    found ?? book.createSheet(sheetName, settings.usesTemplate ? book.sheetNames[0] : undefined);
  if (settings.protectsSheet) sheet.protect(settings.password);
  const table = new TableWriter(
    { kind: 'xls', sheet, row: sheet.rowCount, column: 0, fitsWidths },
    columns,
  );
  if (layout && (!found || (settings.hasHeader && !existing))) {
    if (settings.headerHeight > 0) sheet.setHeight(table.row, settings.headerHeight);
    table.writeTitles();
  }
  return { book, table };
}
