import { failed } from '../../errors.js';
import { Batch, type Row } from '../../rows/batch.js';
import { Layout } from '../../rows/layout.js';
import type { RejectionDetails, Step } from '../../transformation/step.js';
import { compileFormatter } from '../../values/conversion.js';

/** A field of one row, as text in its mask. */
export type TextOf = (field: string) => string | null;

/** The fields that a step reads, by what each is for. */
export interface UsedFields {
  required: Record<string, string>;
  /** An empty name reads as null. */
  optional?: string[];
}

/**
 * The whole work of a step that calls out once for each row, and adds what `call` gives. Each row
 * goes on by itself, since calls are slow and answers may be large.
 */
export async function callForEachRow(
  step: Step,
  used: UsedFields,
  rejection: RejectionDetails,
  call: (textOf: TextOf) => Promise<Row>,
): Promise<void> {
  if (!(await step.input.hasRows())) return;
  const input = await step.input.layout();
  const output = await step.outputLayout();
  const added = new Layout(output.fields.slice(input.size));
  const readers = compileReaders(input, used);
  for await (const batch of step.input) {
    for (let row = 0; row < batch.length; row++) {
      step.run.signal.throwIfAborted();
      let values: Row;
      try {
        values = await call((field) => readers.get(field)?.(batch, row) ?? null);
      } catch (error) {
        step.reject(batch, row, error, rejection);
        continue;
      }
      const { columns } = Batch.fromRows(added, [values]);
      await step.output.send(batch.take([row]).extend(output, columns));
    }
  }
}

function compileReaders(input: Layout, { required, optional = [] }: UsedFields) {
  for (const [purpose, name] of Object.entries(required)) {
    if (name === '') throw failed(`no field is set for ${purpose}`);
  }
  const names = [...Object.values(required), ...optional].filter((name) => name !== '');
  return new Map(
    names.map((name) => {
      const index = input.require(name);
      const format = compileFormatter(input.fields[index]);
      return [name, (batch: Batch, row: number) => format(batch.columns[index].get(row))];
    }),
  );
}
