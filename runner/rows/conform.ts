import { Batch } from './batch.js';
import { ConstantColumn, UnreadableColumn, valuesOf, type Column } from './column.js';
import type { Layout } from './layout.js';

/** Reads a batch of another layout by position, as Kettle does where streams merge. */
export function conform(batch: Batch, layout: Layout): Batch {
  if (batch.layout === layout) return batch;
  const columns = layout.fields.map((wanted, index): Column => {
    const given = batch.layout.fields.at(index);
    const column = batch.columns[index];
    if (given?.type === wanted.type) return column;
    if (!given || holdsOnlyNulls(column)) return new ConstantColumn(null, batch.length);
    const reason =
      `inputs with different layouts were merged: field ${index + 1} is ` +
      `${wanted.type} "${wanted.name}" in one and ${given.type} "${given.name}" in another`;
    return new UnreadableColumn(reason, batch.length);
  });
  return new Batch(layout, columns, batch.length);
}

function holdsOnlyNulls(column: Column): boolean {
  if (column instanceof UnreadableColumn) return false;
  return valuesOf(column).every((value) => value === null);
}
