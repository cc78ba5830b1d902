import { failed } from '../../errors.js';
import { Batch } from '../../rows/batch.js';
import { BytesColumn, NULL_START, ValueColumn, type Column } from '../../rows/column.js';
import { defineStep } from '../../transformation/declaration.js';
import { compileByteParser } from '../../values/bytes.js';
import { compileFieldConversion } from '../../values/conversion.js';
import type { Field, Value } from '../../values/types.js';
import { planSelection } from './select-values/selection.js';
import { settings } from './select-values/settings.js';

export default defineStep({
  ids: ['SelectValues'],
  summary: 'Chooses, orders, renames and removes fields, and changes their types and formats.',
  departures: [
    'A number that becomes a Timestamp keeps its milliseconds, which Kettle drops.',
    'Four to eight `S` print the leading zeros of a fraction of a second, which Kettle drops.',
  ],
  settings,
  errorHop: true,
  fields: ({ settings, input }) => planSelection(input, settings).layout,
  initialise({ settings: { selected, removed, changes } }) {
    if (selected.length + removed.length + changes.length === 0) {
      throw failed('it selects, removes and changes no field');
    }
  },
  async run(step) {
    if (!(await step.input.hasRows())) return;
    const { layout, sources, conversions } = planSelection(
      await step.input.layout(),
      step.settings,
    );
    const readers = conversions.map(({ index, from }) => compileReader(from, layout.fields[index]));
    for await (const batch of step.input) {
      const columns = sources.map((source) => batch.columns[source]);
      const errors = new Map<number, unknown>();
      conversions.forEach(({ index }, position) => {
        columns[index] = convertColumn(readers[position](columns[index]), batch.length, errors);
      });
      for (const row of [...errors.keys()].sort((a, b) => a - b)) {
        step.reject(batch, row, errors.get(row), { code: 'SELECT001' });
      }
      const selected = new Batch(layout, columns, batch.length);
      await step.output.send(
        errors.size > 0 ? selected.filter((row) => !errors.has(row)) : selected,
      );
    }
  },
});

type CellReader = (row: number) => Value;

function compileReader(from: Field, to: Field): (column: Column) => CellReader {
  const keepsType = from.type === to.type;
  const convert = keepsType ? (value: Value) => value : compileFieldConversion(from, to);
  const readsBytes = from.type === 'String' && ['Integer', 'Number', 'Date'].includes(to.type);
  const parse = readsBytes && compileByteParser({ ...from, type: to.type });
  return (column) => {
    if (!parse || !(column instanceof BytesColumn)) return (row) => convert(column.get(row));
    const { bytes, starts, ends } = column;
    return (row) => (starts[row] === NULL_START ? null : parse(bytes, starts[row], ends[row]));
  };
}

/** Notes the first error of each row. */
function convertColumn(read: CellReader, length: number, errors: Map<number, unknown>): Column {
  const values = new Array<Value>(length);
  for (let row = 0; row < length; row++) {
    try {
      values[row] = read(row);
    } catch (error) {
      if (!errors.has(row)) errors.set(row, error);
    }
  }
  return new ValueColumn(values);
}
