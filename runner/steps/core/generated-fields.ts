import { ConstantColumn, ValueColumn, type Column } from '../../rows/column.js';
import { Batch } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import type { Step } from '../../transformation/step.js';
import type { Value } from '../../values/types.js';

/** Gives a new field's values for a number of rows. */
export type ColumnMaker = (length: number) => Column;

export function forEachRow(next: () => Value): ColumnMaker {
  return (length) => new ValueColumn(Array.from({ length }, next));
}

export function forEachBatch(next: () => Value): ColumnMaker {
  return (length) => new ConstantColumn(next(), length);
}

/** Adds fields to every input row. With no input hop, it writes one row of them. */
export async function appendGenerated(step: Step, makers: readonly ColumnMaker[]): Promise<void> {
  const layout = await step.outputLayout();
  if (!step.input.connected) step.metrics.read++;
  for await (const batch of step.input.connected ? step.input : [new Batch(Layout.EMPTY, [], 1)]) {
    await step.output.send(
      batch.extend(
        layout,
        makers.map((make) => make(batch.length)),
      ),
    );
  }
}
