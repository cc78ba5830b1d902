// What the steps that test for tables and columns have in common.
import type { Database } from '../../../databases/database.js';
import type { Batch } from '../../../rows/batch.js';
import { ValueColumn } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import type { LayoutContext } from '../../../transformation/declaration.js';
import type { Step } from '../../../transformation/step.js';
import { createField } from '../../../values/types.js';

export function withAnswer({
  settings,
  input,
  name: origin,
}: LayoutContext<{ resultField: string }>): Layout {
  return input.append([createField(settings.resultField, 'Boolean', { origin })]);
}

/** Adds to each row the answer to a question. `compile` is called only if a row comes. */
export async function answerEach(
  step: Step,
  database: Database,
  compile: (input: Layout) => (batch: Batch, row: number) => Promise<boolean>,
): Promise<void> {
  if (!(await step.input.hasRows())) return;
  const ask = compile(await step.input.layout());
  const output = await step.outputLayout();
  for await (const batch of step.input) {
    const answers = [];
    for (let row = 0; row < batch.length; row++)
      answers.push(await database.inTurn(() => ask(batch, row)));
    await step.output.send(batch.extend(output, [new ValueColumn(answers)]));
  }
}
