import { copyFile, moveFile } from '../../files/operations.js';
import { choice, flag, text } from '../../kettle/settings.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { actOnRows } from './file-sources.js';
import { fileExists, filesOf, requireFile } from './named-files.js';

export default defineStep({
  ids: ['ProcessFiles'],
  summary: 'Copies, moves or deletes the file that each row names.',
  departures: ['A simulation makes no folders.'],
  settings: {
    sourceField: text('sourcefilenamefield'),
    targetField: text('targetfilenamefield'),
    operation: choice('operation_type', ['copy', 'move', 'delete'], 'copy'),
    addsToResult: flag('addresultfilenames'),
    overwrites: flag('overwritetargetfile'),
    createFolder: flag('createparentfolder'),
    simulates: flag('simulate'),
  },
  errorHop: true,
  writes: true,
  fields: sameFields,
  run(step) {
    const { operation, addsToResult, overwrites, createFolder, simulates } = step.settings;
    return actOnRows(step, 'ProcessFiles001', (batch) => {
      const sourceOf = filesOf(step, batch, step.settings.sourceField);
      if (operation === 'delete') {
        return async (row) => {
          const source = await requireFile(sourceOf(row));
          if (!simulates) await source.delete();
        };
      }
      const targetOf = filesOf(step, batch, step.settings.targetField);
      const transfer = operation === 'copy' ? copyFile : moveFile;
      return async (row) => {
        const [source, target] = [await requireFile(sourceOf(row)), targetOf(row)];
        const isFree = !(await fileExists(target)) || overwrites;
        if (isFree && !simulates) await transfer(source, target, { createFolder });
        // Kettle adds the target only while the source is still there.
        if (addsToResult && (await source.stat())) step.addResultFile(target.url);
      };
    });
  },
});
