import type { FileRef } from '../../files/file-ref.js';
import {
  choice,
  expanded,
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
import { doubtsAbout } from '../files/doubts.js';
import { outputAffinity } from '../files/output-name.js';
import { openEditable, requireSheetName } from './excel/write/editable.js';
import { compileCellValue, TableWriter, type SheetColumn } from './excel/write/table-writer.js';
import {
  chooseFields,
  WORKBOOK_SETTINGS,
  writeWorkbooks,
  type OpenTable,
} from './excel/write/write-workbooks.js';

/** A setting of looks, taken only with the values that leave the sheet plain. */
const plain = (tag: string, ...codes: string[]) => choice(`custom/${tag}`, codes, '');

const SETTINGS = {
  ...WORKBOOK_SETTINGS,
  sheetName: expanded('file/sheetname', 'Sheet1'),
  append: flag('append'),
  nullIsBlank: flag('file/nullisblank'),
  fields: list(
    'fields/field',
    group({ name: text('name'), mask: text('format'), type: noEffect('type') }),
  ),
  unbuilt: refused([
    'template/enabled',
    'file/protect_sheet',
    'custom/header_font_bold',
    'custom/header_font_italic',
    'custom/header_background_color',
    'custom/header_image',
    'custom/row_background_color',
  ]),
  looks: group({
    headerFont: plain('header_font_name', 'arial'),
    headerSize: plain('header_font_size', '10'),
    underline: plain('header_font_underline', 'no'),
    orientation: plain('header_font_orientation', 'horizontal'),
    headerColour: plain('header_font_color', 'black', 'none'),
    headerHeight: plain('header_row_height', '255', '0', '-1'),
    alignment: plain('header_alignment', 'left', 'general'),
    rowFont: plain('row_font_name', 'arial'),
    rowSize: plain('row_font_size', '10'),
    rowColour: plain('row_font_color', 'black', 'none'),
  }),
  unused: noEffect(
    'header',
    'encoding',
    'file/password',
    'file/usetempfiles',
    'file/tempdirectory',
    'template/append',
    'template/filename',
  ),
};

const EXCEL_DATE_CODES: Partial<Record<string, string>> = { S: '0', E: 'd', a: 'AM/PM' };

export default defineStep({
  ids: ['ExcelOutput'],
  summary: 'Writes rows to a sheet of an xls workbook.',
  limits: [
    'As in Kettle 8.2, a new sheet gets a header even if the header is turned off.',
    'The workbook is held in memory, and has no fonts or colours.',
    'Appending to a workbook from another program drops its looks, with a warning, and fails if it has formulas.',
  ],
  departures: [
    'With "null is blank", a row stays together. Kettle moves later values up into the blank.',
  ],
  settings: SETTINGS,
  writes: true,
  affinity: ({ settings }) => outputAffinity(settings.naming),
  fields: sameFields,
  initialise: ({ settings }) => void requireSheetName(settings.sheetName),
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
  const { append, sheetName, nullIsBlank, fields, fitsWidths } = step.settings;
  const existing = append && (await file.stat()) ? file : undefined;
  const book = await openEditable('xls', existing, doubtsAbout(step, file.path));
  const columns = chooseFields(fields, layout).map(({ name, index, field, own }): SheetColumn => {
    const convert = compileCellValue(field, book.startsIn1904);
    const style = { numberFormat: numberFormatOf(field.type, own?.mask ?? '') };
    const empty = nullIsBlank ? null : '';
    return {
      index,
      name,
      title: name,
      titleStyle: {},
      style,
      cellOf: (value) => convert(value) ?? empty,
    };
  });
  const sheet = book.findSheet(sheetName) ?? book.createSheet(sheetName);
  const table = new TableWriter(
    { kind: 'xls', sheet, row: sheet.rowCount, column: 0, fitsWidths },
    columns,
  );
  if (layout && table.row === 0) table.writeTitles();
  return { book, table };
}
