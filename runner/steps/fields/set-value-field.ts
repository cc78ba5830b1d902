import { failed } from '../../errors.js';
import { expanded, group, list } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { defineStep } from '../../transformation/declaration.js';
import { requireListedOnce } from './replacement.js';

export default defineStep({
  ids: ['SetValueField'],
  summary: 'Overwrites fields with the values of other fields, in the order listed.',
  settings: {
    copies: list(
      'fields/field',
      group({ target: expanded('name'), source: expanded('replaceby') }),
    ),
  },
  errorHop: true,
  fields({ settings: { copies }, input }) {
    requireListedOnce(copies.map(({ target }) => target));
    return copies.reduce((layout, { target, source }) => {
      const to = layout.field(target);
      const { type, lazy } = layout.field(source);
      if (type !== to.type) {
        throw failed(`it is of type ${to.type}, and "${source}" of type ${type}`, {
          field: target,
        });
      }
      return layout.replace(layout.indexOf(target), { ...to, lazy });
    }, input);
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const layout = await step.outputLayout();
    for await (const batch of step.input) {
      const columns = [...batch.columns];
      for (const { target, source } of step.settings.copies) {
        columns[layout.indexOf(target)] = columns[layout.indexOf(source)];
      }
      await step.output.send(new Batch(layout, columns, batch.length));
    }
  },
});
