import { Batch, BATCH_ROWS, type Row } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import type { Step } from '../../transformation/step.js';

/** Writes each row of a batch once for every set of further values that `expand` gives for it. */
export async function repeatRows(
  step: Step,
  batch: Batch,
  output: Layout,
  expand: (row: number) => Iterable<Row>,
): Promise<void> {
  const added = new Layout(output.fields.slice(batch.layout.size));
  let sources: number[] = [];
  let values: Row[] = [];
  const drain = () => {
    const repeated = batch.take(sources).extend(output, Batch.fromRows(added, values).columns);
    [sources, values] = [[], []];
    return repeated;
  };
  for (let row = 0; row < batch.length; row++) {
    let expansion: Iterable<Row> = [];
    try {
      expansion = expand(row);
    } catch (error) {
      step.reject(batch, row, error);
    }
    for (const further of expansion) {
      sources.push(row);
      if (values.push(further) >= BATCH_ROWS) await step.output.send(drain());
    }
  }
  await step.output.send(drain());
}
