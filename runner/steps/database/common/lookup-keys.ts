import { operandsOf, type Condition } from '../../../databases/conditions.js';
import type { Table } from '../../../databases/table.js';
import { locate } from '../../../errors.js';
import { Batch } from '../../../rows/batch.js';
import { ValueColumn, valuesOf } from '../../../rows/column.js';
import { Layout } from '../../../rows/layout.js';
import { compileFieldConversion } from '../../../values/conversion.js';

export interface ConvertedKeys {
  layout: Layout;
  /** The conditions, with positions in `layout`. */
  conditions: Condition[];
  convert(rows: Batch): Batch;
}

/** The fields of some conditions, each converted to the type of its column. */
export async function convertKeys(
  table: Table,
  given: Condition[],
  input: Layout,
): Promise<ConvertedKeys> {
  const operands = operandsOf(given);
  const types = await table.database.inTurn(() =>
    table.typesOf(operands.map(({ column }) => column)),
  );
  const parts = operands.map(({ field: position }, index) => {
    const from = input.fields[position];
    const to = { ...from, type: types[index].field.type };
    return { position, from, to, convert: compileFieldConversion(from, to) };
  });
  const layout = new Layout(parts.map(({ to }) => to));
  let next = 0;
  return {
    layout,
    conditions: given.map((one) => ({ ...one, fields: one.fields.map(() => next++) })),
    convert(rows) {
      const columns = parts.map(({ position, from, to, convert }) => {
        if (from.type === to.type) return rows.columns[position];
        try {
          return new ValueColumn(valuesOf(rows.columns[position]).map((value) => convert(value)));
        } catch (error) {
          throw locate(error, { field: from.name });
        }
      });
      return new Batch(layout, columns, rows.length);
    },
  };
}
