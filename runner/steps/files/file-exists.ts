import { failed } from '../../errors.js';
import { resolveFile } from '../../files/resolve.js';
import { expanded, flag, text } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { addedField } from './file-details.js';
import { textsOf } from './file-list.js';
import { actOnRows } from './file-sources.js';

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
  async run(step) {
    const layout = await step.outputLayout();
    const added = new Layout(layout.fields.slice((await step.input.layout()).size));
    const bind = (batch: Batch) => {
      const nameOf = textsOf(batch, step.settings.nameField);
      return async (row: number) => {
        if (nameOf(row) === '') return [false, null];
        const file = resolveFile(nameOf(row), step.run.options);
        const kind = (await file.stat())?.kind ?? null;
        if (kind === 'file' && step.settings.addsToResult) step.addResultFile(file.url);
        return [kind !== null, kind];
      };
    };
    await actOnRows(step, 'FileExistsO01', bind, (batch, rows) =>
      batch.extend(layout, Batch.fromRows(added, rows).columns),
    );
  },
});
