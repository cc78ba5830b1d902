import { resolveFile } from '../../files/resolve.js';
import { parsed, text } from '../../kettle/settings.js';
import { sameName } from '../../kettle/transformation.js';
import { defineStep, sameFields } from '../../transformation/declaration.js';
import { editRows } from '../../transformation/edit-rows.js';
import type { ResultFile } from '../../transformation/outcome.js';
import { compileFormatter } from '../../values/conversion.js';
import { FILE_TYPE_NAMES } from './result-files.js';

function parseFileType(code: string): ResultFile['type'] {
  const types = Object.keys(FILE_TYPE_NAMES) as ResultFile['type'][];
  return types.find((type) => sameName(type, code.replace(' ', ''))) ?? 'GENERAL';
}

export default defineStep({
  ids: ['FilesToResult'],
  summary: 'Adds the file that each row names to the result.',
  settings: { field: text('filename_field'), type: parsed('file_type', parseFileType) },
  fields: sameFields,
  run: (step) =>
    editRows(step, (input) => {
      const { field, type } = step.settings;
      const index = input.require(field);
      const format = compileFormatter(input.fields[index]);
      return (row) => {
        const file = resolveFile(format(row.get(index)) ?? '', step.run.options);
        step.addResultFile(file.url, { type });
      };
    }),
});
