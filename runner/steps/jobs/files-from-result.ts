import { Batch } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import { RESULT_FILE_LAYOUT, rowOfResultFile } from './result-files.js';

export default defineStep({
  ids: ['FilesFromResult'],
  summary: "Gives a row for each file in the previous job entry's result.",
  settings: {},
  fields: () => RESULT_FILE_LAYOUT,
  async run(step) {
    const files = step.run.request.previous?.files ?? [];
    step.metrics.read += files.length;
    await step.output.send(Batch.fromRows(RESULT_FILE_LAYOUT, files.map(rowOfResultFile)));
  },
});
