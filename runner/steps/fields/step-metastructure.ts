import { flag, text } from '../../kettle/settings.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import { createDefaultField } from '../../values/defaults.js';
import type { ValueType } from '../../values/types.js';

const FIELDS: [string, ValueType][] = [
  ['Position', 'Integer'],
  ['Fieldname', 'String'],
  ['Comments', 'String'],
  ['Type', 'String'],
  ['Length', 'Integer'],
  ['Precision', 'Integer'],
  ['Origin', 'String'],
];

/** Kettle reports these precisions whatever was set. */
const FIXED_PRECISIONS: Partial<Record<ValueType, number>> = {
  Integer: 0,
  Boolean: -1,
  String: -1,
};

export default defineStep({
  ids: ['StepMetastructure'],
  summary: 'Writes a row that describes each field of its input, if any row arrives.',
  settings: { countsRows: flag('outputRowcount'), countField: text('rowcountField') },
  fields({ settings: { countsRows, countField }, name: origin }) {
    const all: typeof FIELDS = countsRows ? [...FIELDS, [countField, 'Integer']] : FIELDS;
    return Layout.EMPTY.append(
      all.map(([name, type]) => createDefaultField(name, type, { origin })),
    );
  },
  async run(step) {
    let count = 0;
    for await (const batch of step.input) count += batch.length;
    if (count === 0) return;
    const writer = step.output.rows(await step.outputLayout());
    for (const [index, field] of (await step.input.layout()).fields.entries()) {
      const { name, comment = null, type, length, origin = null } = field;
      const precision = FIXED_PRECISIONS[type] ?? field.precision;
      writer.add([index + 1, name, comment, type, length, precision, origin, count]);
    }
  },
});
