import { failed, locate } from '../../errors.js';
import type { FileRef } from '../../files/file-ref.js';
import { resolveFile } from '../../files/resolve.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { RowWriter, Step } from '../../transformation/step.js';
import { equalsIgnoringCase, quote } from '../../values/text.js';
import type { ValueType } from '../../values/types.js';
import { doubtsAbout, type Doubt } from '../files/doubts.js';
import { addedField } from '../files/file-details.js';
import { findFiles, namesFromField, requireFiles } from '../files/file-list.js';
import { noteMissingFile } from '../text/read/input-errors.js';
import { EXCEL_INPUT_SETTINGS, type ExcelInputSettings } from './excel/input-settings.js';
import { SheetReader, type SheetPlace } from './excel/sheet-reader.js';
import type { Workbook } from './excel/workbook.js';

type ExcelStep = Step<ExcelInputSettings>;

export default defineStep({
  ids: ['ExcelInput'],
  summary: 'Reads the sheets of xlsx, xls and ods workbooks.',
  limits: [
    'An xlsx sheet is streamed, and only its shared strings are held in memory. An xls or ods workbook is held whole.',
    'A workbook that needs a password to open cannot be read.',
    'An Excel 95 workbook is decoded in the code page that it names, whatever the encoding setting.',
  ],
  departures: [
    'The content of a file decides how it is read. Kettle fails if the spreadsheet type names another kind.',
    'A listed sheet that is missing, or a formula with no stored result, gives a warning.',
    'A number read as a Date, a date read as a number, or a decimal comma read as grouping gives a warning.',
    'The 8-bit text of an Excel 97 workbook is Latin-1, as its format says. JXL garbles its accents on a UTF-8 system.',
    'Dates in the built-in East Asian formats are Dates with every spreadsheet type.',
    'With strict types, the result of a formula is checked like any cell. Kettle refuses every formula.',
  ],
  settings: EXCEL_INPUT_SETTINGS,
  fields({ settings, name }) {
    const added = (field: string, type: ValueType, length?: number) =>
      field === '' ? [] : [addedField(field, type, name, length)];
    return Layout.EMPTY.append([
      ...settings.columns.map(({ field }) => ({ ...field, trim: undefined, origin: name })),
      ...added(settings.fileField, 'String', 250),
      ...added(settings.sheetField, 'String', 250),
      ...added(settings.sheetRowField, 'Integer'),
      ...added(settings.rowNumberField, 'Integer'),
      ...settings.details.fields(name),
    ]);
  },
  infoInputs: ({ takesNames, nameStep }) => (takesNames ? [nameStep] : []),
  async initialise(step) {
    const { takesNames, files, columns, ignoresErrors } = step.settings;
    if (columns.length === 0) throw failed('no fields are defined');
    const found = await findFiles(step, takesNames ? [] : files);
    if (!ignoresErrors || found.files.length === 0) requireFiles(found);
    for (const missing of found.missing) await noteMissingFile(step, missing);
    return found.files.map(({ file }) => file);
  },
  async run(step, listed) {
    const files = step.settings.takesNames ? await namedFiles(step) : listed;
    const writer = step.output.rows(await step.outputLayout());
    for (const file of files) {
      if (isAtLimit(step)) return;
      await readWorkbook(step, file, writer).catch((error: unknown) => {
        throw locate(error, { file: file.path });
      });
    }
  },
});

function isAtLimit({ settings, metrics }: ExcelStep): boolean {
  return settings.limit > 0 && metrics.input >= settings.limit;
}

async function namedFiles(step: ExcelStep): Promise<FileRef[]> {
  const { nameStep, nameField } = step.settings;
  const input = nameStep === '' ? step.input : step.inputFrom(nameStep);
  const files: FileRef[] = [];
  for await (const { name } of namesFromField(input, nameField)) {
    files.push(resolveFile(name, step.run.options));
  }
  return files;
}

async function readWorkbook(step: ExcelStep, file: FileRef, writer: RowWriter): Promise<void> {
  const { openWorkbook } = await import('./excel/open-workbook.js');
  const doubt = doubtsAbout(step, file.path);
  const book = await openWorkbook(file, doubt);
  if (step.settings.addsToResult) step.addResultFile(file.url);
  const details = step.settings.details.values(file, await file.stat());
  for (const place of placesIn(book, step.settings, doubt)) {
    if (!isAtLimit(step))
      await new SheetReader(step, { file, book, details, doubt }, place, writer).run();
  }
}

function placesIn(
  { sheetNames }: Workbook,
  { sheets, isJxl }: ExcelInputSettings,
  doubt: Doubt,
): SheetPlace[] {
  if (sheets.length <= 1 && !sheets.at(0)?.name) {
    return sheetNames.map((name) => ({ row: 0, column: 0, ...sheets.at(0), name }));
  }
  return sheets.flatMap((place) => {
    const name = sheetNames.find((one) =>
      isJxl ? one === place.name : equalsIgnoringCase(one, place.name),
    );
    if (name !== undefined) return [{ ...place, name }];
    doubt(`there is no sheet ${quote(place.name)}, only ${sheetNames.map(quote).join(', ')}`);
    return [];
  });
}
