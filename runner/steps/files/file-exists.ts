import { failed } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import { expanded, flag, text } from '../../kettle/settings.js';
import { defineStep } from '../../transformation/declaration.js';
import { addedField } from './file-details.js';
import { textsOf } from './file-list.js';
import { addToRows } from './file-sources.js';

export default defineStep({
  ids: ['FileExists'],
  summary: 'Adds whether the file or folder that a field names exists.',
  settings: {
    nameField: text('filenamefield'),
    resultField: expanded('resultfieldname'),
    includesKind: flag('includefiletype'),
    kindField: expanded('filetypefieldname'),
    addsToResult: flag('addresultfilenames'),
  },
  errorHop: true,
  fields: ({ settings: { resultField, includesKind, kindField }, name, input }) =>
    input.append([
      addedField(resultField, 'Boolean', name),
      ...(includesKind && kindField ? [addedField(kindField, 'String', name)] : []),
    ]),
  initialise({ settings }) {
    if (settings.resultField === '') throw failed('no result field is set');
  },
  run: (step) =>
    addToRows(step, 'FileExistsO01', (batch) => {
      const nameOf = textsOf(batch, step.settings.nameField);
      return async (row) => {
        if (nameOf(row) === '') return [false, null];
        const file = resolveFile(nameOf(row), step.run.options);
        const kind = (await file.stat())?.kind ?? null;
        if (kind === 'file' && step.settings.addsToResult) step.addResultFile(file.url);
        return [kind !== null, kind];
      };
    }),
});
