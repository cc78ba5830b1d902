import { failed } from '../../errors.js';
import { valueType } from '../../kettle/field-setting.js';
import { group, list, noEffect, text, type Settings } from '../../kettle/settings.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import { defineStep } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { compileCompatibleFormatter } from '../../values/java-text.js';
import { compileConversion } from '../../values/conversion.js';
import type { Field, Value } from '../../values/types.js';
import { KeyFields } from '../groups/keys/key-fields.js';
import { ABSENT, KeyIndex } from '../groups/keys/key-index.js';
import { createDefaultField } from '../../values/defaults.js';
import { namingRow } from './naming-row.js';
import { RowStore } from '../groups/row-store.js';
import { parseLookupDefault } from './lookup-default.js';
import { keyOf } from './sorted/sorted-inputs.js';

const settings = {
  from: text('from'),
  keys: list('lookup/key', group({ main: text('name'), lookup: text('field') })),
  values: list(
    'lookup/value',
    group({
      name: text('name'),
      rename: text('rename'),
      fallback: text('default'),
      type: valueType('type'),
    }),
  ),
  tuning: noEffect('input_sorted', 'preserve_memory', 'sorted_list', 'integer_pair'),
};
type LookupStep = Step<Settings<typeof settings>>;
type Retrieved = LookupStep['settings']['values'][number];

interface LookupTable {
  keyFields: readonly Field[];
  index: KeyIndex;
  /** The retrieved fields of each lookup row, and then a row of the defaults. */
  rows: Batch;
  rowOfKey: number[];
}

export default defineStep({
  ids: ['StreamLookup'],
  summary: 'Adds fields from the matching row of another stream, which it holds in memory.',
  limits: ['The lookup stream may have 16 million distinct keys.'],
  departures: [
    'It does not deadlock when one step feeds both of its inputs.',
    'A default is read as the type of its lookup field. Kettle fails later if the types differ.',
  ],
  settings,
  infoInputs: ({ from }) => [from],
  fields: ({ settings: { values, from }, input, info, name }) =>
    input.append(values.map((value) => retrievedField(value, info(from), name))),
  async run(step) {
    const { from, keys } = step.settings;
    if (from === '') throw failed('it names no step to look rows up in');
    const table = await readTable(step);
    if (!(await step.input.hasRows())) return;
    const input = await step.input.layout();
    const output = input.append(table.rows.layout.fields);
    const names = keys.map(({ main }) => main);
    const match = compileMatch(KeyFields.named(input, names), table);
    for await (const batch of step.input) {
      const found = table.rows.take(namingRow(step, batch, match));
      await step.output.send(batch.extend(output, found.columns));
    }
  },
});

function retrievedField({ name, rename, type }: Retrieved, lookup: Layout, origin: string): Field {
  if (lookup.indexOf(name) < 0) return createDefaultField(rename || name, type, { origin });
  return { ...lookup.field(name), name: rename || name, origin };
}

async function readTable(step: LookupStep): Promise<LookupTable> {
  const { from, keys, values } = step.settings;
  const lookup = step.inputFrom(from);
  const [keyNames, valueNames] = [keys.map((key) => key.lookup), values.map(({ name }) => name)];
  const key = await keyOf(lookup, keyNames, from);
  const retrieved = await keyOf(lookup, valueNames, from);
  const layout = await retrievedLayout(step);
  const index = new KeyIndex(key.fields);
  const store = new RowStore(layout);
  const rowOfKey: number[] = [];
  for await (const batch of lookup) {
    if (keys.length === 0) throw failed('it names no key to look up');
    const ids = index.add(key.columnsOf(batch), batch.length);
    ids.forEach((id, row) => (rowOfKey[id] = store.length + row));
    store.append(new Batch(layout, retrieved.columnsOf(batch), batch.length));
  }
  const defaults = values.map(({ fallback, type }, position) =>
    parseLookupDefault(fallback, type, layout.fields[position].type),
  );
  store.append(Batch.fromRows(layout, [defaults]));
  return { keyFields: key.fields, index, rows: store.toBatch(), rowOfKey };
}

/** With no lookup rows, Kettle gives the fields their declared types. */
async function retrievedLayout(step: LookupStep): Promise<Layout> {
  const lookup = step.inputFrom(step.settings.from);
  const [hasRows, layout] = [await lookup.hasRows(), await lookup.layout()];
  const fieldOf = (value: Retrieved) =>
    retrievedField(value, hasRows || value.type === 'None' ? layout : Layout.EMPTY, step.name);
  return new Layout(step.settings.values.map(fieldOf));
}

type Match = (batch: Batch) => Uint32Array;

function compileMatch(key: KeyFields, { keyFields, index, rows, rowOfKey }: LookupTable): Match {
  const find = index.compileFinder(keyFields.map((to, i) => keyConversion(key.fields[i], to)));
  return (batch) => {
    const found = new Uint32Array(batch.length).fill(rows.length - 1);
    if (rowOfKey.length === 0) return found;
    const ids = find(key.columnsOf(batch), batch.length);
    for (let row = 0; row < ids.length; row++) {
      if (ids[row] !== ABSENT) found[row] = rowOfKey[ids[row]];
    }
    return found;
  };
}

function keyConversion(from: Field, to: Field): ((value: Value) => Value) | undefined {
  if (from.type === to.type) return undefined;
  return to.type === 'String' ? compileCompatibleFormatter(from) : compileConversion(from, to.type);
}
