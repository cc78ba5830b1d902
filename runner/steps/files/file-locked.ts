import { failed } from '../../errors.js';
import { isLocked } from '../../files/operations.js';
import { resolveFile } from '../../files/resolve.js';
import { flag, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { addedField } from './file-details.js';
import { textsOf } from './file-list.js';
import { addToRows } from './file-sources.js';

export default defineStep({
  ids: ['FileLocked'],
  summary: 'Adds whether the file that a field names is locked.',
  limits: ['As with Kettle, a file that is merely open is not locked on Linux or macOS, or in S3.'],
  settings: {
    nameField: text('filenamefield'),
    resultField: text('resultfieldname'),
    addsToResult: flag('addresultfilenames'),
  },
  errorHop: true,
  fields: ({ settings, name, input }) =>
    input.append([addedField(settings.resultField, 'Boolean', name)]),
  initialise({ settings }) {
    if (settings.resultField === '') throw failed('no result field is set');
  },
  run: (step) =>
    addToRows(step, 'FileLocked001', (batch) => {
      const nameOf = textsOf(batch, step.settings.nameField);
      return async (row) => {
        if (nameOf(row) === '') return [false];
        const file = resolveFile(nameOf(row), step.run.options);
        if (step.settings.addsToResult) step.addResultFile(file.url);
        return [await isLocked(file)];
      };
    }),
});
