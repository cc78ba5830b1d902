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
  step: Step<{ resultField: string }>,
  database: Database,
  errorCode: string,
  compile: (input: Layout) => (batch: Batch, row: number) => Promise<boolean>,
): Promise<void> {
  if (!(await step.input.hasRows())) return;
  let ask: ReturnType<typeof compile> | undefined;
  const output = await step.outputLayout();
  for await (const batch of step.input) {
    const kept: number[] = [];
    const answers: boolean[] = [];
    for (let row = 0; row < batch.length; row++) {
      try {
        answers.push(await database.inTurn(() => (ask ??= compile(batch.layout))(batch, row)));
        kept.push(row);
      } catch (error) {
        if (!database.isUsable) throw error;
        step.reject(batch, row, error, { code: errorCode, fields: step.settings.resultField });
      }
    }
    await step.output.send(batch.take(kept).extend(output, [new ValueColumn(answers)]));
  }
}
