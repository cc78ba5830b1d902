import { Table } from '../../databases/table.js';
import { failed } from '../../errors.js';
import { Layout } from '../../rows/layout.js';
import { defaultFormats } from '../../values/defaults.js';
import { parseValueType } from '../../values/type-names.js';
import { createField, type Field } from '../../values/types.js';
import { defineDatabaseStep } from './common/define.js';
import { COMMITS_AFTER_SETS } from './common/settings.js';
import { openTable } from './common/tables.js';
import { maintainDimension } from './dimension/maintain.js';
import { readDimension } from './dimension/read.js';
import { dimensionSettings, type DimensionSettings } from './dimension/settings.js';
import { counterKey } from './dimension/technical-keys.js';

export default defineDatabaseStep({
  ids: ['DimensionLookup'],
  summary: 'Keeps a slowly changing dimension, or looks up the version that was valid at a date.',
  departures: [
    COMMITS_AFTER_SETS,
    "The table always decides which version holds a date. Kettle's cache can answer with the version that was last updated.",
  ],
  settings: dimensionSettings,
  writes: true,
  affinity: ({ settings }) => (settings.updates ? [counterKey(settings)] : []),
  fields({ settings, input, name: origin }) {
    const looked = settings.updates ? [] : settings.attributes;
    return withKey(settings, input, origin).append(
      looked.map(({ field, column, kind }) =>
        createField(field || column, parseValueType(kind), { origin }),
      ),
    );
  },
  async run(step, database) {
    if (!(await step.input.hasRows())) return;
    const { schema, table, updates, keyColumn } = step.settings;
    if (keyColumn === '') throw failed('it names no technical key');
    const keyed = withKey(step.settings, await step.input.layout(), step.name);
    if (updates)
      await maintainDimension(step, await openTable(step, database, schema, table), keyed);
    else await readDimension(step, new Table(database, schema, table), keyed);
  },
});

/** As in Kettle, the input's fields lose their trimming and their original text. */
function withKey({ keyName }: DimensionSettings, input: Layout, origin: string): Layout {
  const plain = input.fields.map((field): Field => ({ ...field, trim: 'none', lazy: undefined }));
  const formats = { ...defaultFormats('Integer'), length: 9, precision: 0, origin };
  return new Layout(plain).append([createField(keyName, 'Integer', formats)]);
}
