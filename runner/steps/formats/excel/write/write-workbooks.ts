import { buffer } from 'node:stream/consumers';
import { failed, locate } from '../../../../errors.js';
import type { FileRef } from '../../../../files/file-ref.js';
import { resolveFile } from '../../../../files/resolve.js';
import { expanded, flag, integer, parsed, type Settings } from '../../../../kettle/settings.js';
import { decryptPassword } from '../../../../kettle/passwords.js';
import type { Layout } from '../../../../rows/layout.js';
import type { Step } from '../../../../transformation/step.js';
import { createField } from '../../../../values/types.js';
import { OutputFile } from '../../../files/output-file.js';
import { buildOutputName, outputNameSetting } from '../../../files/output-name.js';
import type { BookKind, EditableBook } from './editable.js';
import type { TableWriter } from './table-writer.js';

/** What the two steps that write workbooks have in common. */
export const WORKBOOK_SETTINGS = {
  naming: outputNameSetting({ addsPartition: [] }),
  createFolder: flag('file/create_parent_folder'),
  opensLate: flag('file/do_not_open_newfile_init'),
  addToResult: flag('add_to_result_filenames', true),
  splitsEvery: integer('file/splitevery', 0),
  sheetName: expanded('file/sheetname', 'Sheet1'),
  protectsSheet: flag('file/protect_sheet'),
  password: parsed('file/password', (stored, variables) =>
    decryptPassword(variables.expand(decryptPassword(stored))),
  ),
  usesTemplate: flag('template/enabled'),
  templateFile: expanded('template/filename'),
  hasHeader: flag('header'),
  hasFooter: flag('footer'),
  fitsWidths: flag('file/autosizecolums'),
};

type WorkbookStep = Step<Settings<typeof WORKBOOK_SETTINGS>>;

export interface OpenTable {
  book: EditableBook;
  table: TableWriter;
  /** Runs after the footer. */
  end?: () => void;
}

/** The layout is absent if no row came. */
export type TableOpener = (file: FileRef, layout?: Layout) => Promise<OpenTable>;

/** The whole work of such a step. A file is read only at the first row, after earlier steps wrote it. */
export async function writeWorkbooks(
  step: WorkbookStep,
  rowsPerFile: number,
  openTable: TableOpener,
): Promise<void> {
  const layout = (await step.input.hasRows()) ? await step.input.layout() : undefined;
  if (!layout && step.settings.opensLate) return;
  const open = (split: number) => openOutput(step, split, (file) => openTable(file, layout));
  let output = await open(0);
  let count = 0;
  for await (const batch of step.input) {
    for (let row = 0; row < batch.length; row++, count++) {
      if (rowsPerFile > 0 && count > 0 && count % rowsPerFile === 0) {
        await output.finish();
        output = await open(count / rowsPerFile);
      }
      try {
        output.table.write(batch.row(row));
      } catch (error) {
        step.reject(batch, row, error);
      }
    }
    step.metrics.output += batch.length;
    await step.output.send(batch);
  }
  await output.finish();
}

async function openOutput(
  step: WorkbookStep,
  split: number,
  openTable: (file: FileRef) => Promise<OpenTable>,
) {
  const { naming, splitsEvery, createFolder, addToResult, hasFooter } = step.settings;
  const name = buildOutputName(step, naming, splitsEvery > 0 ? split : undefined);
  const file = resolveFile(name, step.run.options);
  const output = await OutputFile.open(step, file, { createFolder, addToResult });
  const { book, table, end } = await openTable(file).catch((error: unknown) => {
    throw locate(error, { file: file.path });
  });
  const finish = async () => {
    if (hasFooter) table.writeTitles();
    end?.();
    table.finish();
    for await (const chunk of book.save()) await output.write(chunk);
    await output.finish();
  };
  return { table, finish };
}

const SIGNATURES = { xls: 'd0cf11e0', xlsx: '504b0304' };

/** Opens the file to add to, or else the step's template, or else a workbook with no sheets. */
export async function openSource<Book>(
  step: WorkbookStep,
  kind: BookKind,
  existing: FileRef | undefined,
  open: (file?: FileRef) => Promise<Book>,
): Promise<Book> {
  const { usesTemplate, templateFile } = step.settings;
  if (!existing && !usesTemplate) return open();
  const file = existing ?? resolveFile(templateFile, step.run.options);
  try {
    const head = await buffer(await file.read({ start: 0, end: 4 }));
    if (head.toString('hex') === SIGNATURES[kind]) return await open(file);
    throw failed(`this is not an ${kind} workbook, so nothing can be added to it`);
  } catch (error) {
    throw locate(error, { file: file.path });
  }
}

/** The listed fields, or with none listed all of them, each with its place in the input. */
export function chooseFields<Listed extends { name: string }>(
  listed: readonly Listed[],
  layout?: Layout,
) {
  if (listed.length === 0) {
    return (layout?.fields ?? []).map((field, index) => ({
      name: field.name,
      index,
      field,
      own: undefined,
    }));
  }
  return listed.map((own) => {
    const index = layout?.require(own.name) ?? -1;
    return {
      name: own.name,
      index,
      field: layout?.fields[index] ?? createField(own.name, 'None'),
      own,
    };
  });
}
