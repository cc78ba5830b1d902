import { fieldSetting } from '../../kettle/field-setting.js';
import { list } from '../../kettle/settings.js';
import { conform } from '../../rows/conform.js';
import type { Layout } from '../../rows/layout.js';
import { restoreRows } from '../../rows/stored-rows.js';
import { defineStep } from '../../transformation/declaration.js';

export default defineStep({
  ids: ['RowsFromResult', 'RecordsFromStream'],
  summary: "Gives the previous job entry's result rows with their own fields, whatever it lists.",
  settings: { fields: list('fields/field', fieldSetting()) },
  fields: ({ input, settings }) => input.append(settings.fields),
  async run(step) {
    let layout: Layout | undefined;
    for (const part of step.run.request.previous?.rows ?? []) {
      const batch = restoreRows(part);
      layout ??= batch.layout;
      step.metrics.read += batch.length;
      await step.output.send(conform(batch, layout));
    }
  },
});
