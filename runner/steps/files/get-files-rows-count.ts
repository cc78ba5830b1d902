import { failed } from '../../errors.js';
import { readChunks } from '../../files/compression.js';
import type { FileRef } from '../../files/file-ref.js';
import { choice, expanded, flag, text } from '../../kettle/settings.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { addedField } from './file-details.js';
import { fileListSetting, findFiles } from './file-list.js';
import { fileSources } from './file-sources.js';

/** The old codes CR and LF each stand for the other character. */
const SEPARATORS = {
  LINEFEED: '\n',
  CR: '\n',
  CARRIAGERETURN: '\r',
  LF: '\r',
  CRLF: '\r\n',
  TAB: '\t',
  CUSTOM: '',
};

export default defineStep({
  ids: ['GetFilesRowsCount'],
  summary: 'Counts the lines of files: in all, or for each file that a field names.',
  settings: {
    files: fileListSetting(),
    takesNames: flag('filefield'),
    nameField: text('filename_Field'),
    separator: choice('rowseparator_format', SEPARATORS, '\n'),
    ownSeparator: expanded('row_separator'),
    countsLastLine: flag('smartCount'),
    addsToResult: flag('isaddresult', true),
    rowCountField: expanded('rows_count_fieldname'),
    includesFileCount: flag('files_count'),
    fileCountField: expanded('files_count_fieldname'),
  },
  fields: ({ settings, name, input }) =>
    (settings.takesNames ? input : Layout.EMPTY).append([
      addedField(settings.rowCountField, 'Integer', name),
      ...(settings.includesFileCount ? [addedField(settings.fileCountField, 'Integer', name)] : []),
    ]),
  async initialise(step) {
    const { takesNames, files, separator, ownSeparator } = step.settings;
    if (separator === '' && ownSeparator === '') throw failed('no row separator is set');
    const list = await findFiles(step, takesNames ? [] : files);
    if (!takesNames && list.files.length === 0) throw failed('no file matches its list of files');
    return list.files;
  },
  async run(step, listed) {
    const { takesNames, nameField, countsLastLine, addsToResult } = step.settings;
    const separator = Buffer.from(step.settings.separator || step.settings.ownSeparator[0]);
    const writer = step.output.rows(await step.outputLayout());
    let total = 0;
    for await (const { file, info, leading } of fileSources(
      step,
      listed,
      takesNames ? nameField : undefined,
    )) {
      if (addsToResult) step.addResultFile(file.url);
      const count = info?.kind === 'file' ? await countLines(file, separator, countsLastLine) : 0;
      total += count;
      step.metrics.input++;
      if (takesNames) writer.add([...leading, count, step.metrics.input]);
    }
    if (!takesNames) writer.add([total, step.metrics.input]);
  },
});

async function countLines(file: FileRef, separator: Buffer, countsLastLine: boolean) {
  let count = 0;
  let unended: Buffer = Buffer.alloc(0);
  for await (const chunk of readChunks(file)) {
    const bytes = Buffer.concat([unended, chunk]);
    let start = 0;
    for (let at; (at = bytes.indexOf(separator, start)) >= 0; count++)
      start = at + separator.length;
    unended = bytes.subarray(Math.max(start, bytes.length - separator.length));
  }
  return count + Number(countsLastLine && unended.length > 0);
}
