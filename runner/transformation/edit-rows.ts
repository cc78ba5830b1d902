import { Batch } from '../rows/batch.js';
import { ConstantColumn, ValueColumn, valuesOf, type Column } from '../rows/column.js';
import type { Layout } from '../rows/layout.js';
import type { Value } from '../values/types.js';
import type { Step } from './step.js';

/**
 * A view of one row at a time, by positions in the output layout, which starts with the input's
 * fields. New fields are null until set. Columns that are never set pass through untouched.
 */
export class EditableRow {
  /** The batch as it came in, and the row's position in it. */
  readonly batch: Batch;
  index = 0;
  readonly #layout: Layout;
  readonly #edited: (Value[] | undefined)[];

  constructor(batch: Batch, layout: Layout) {
    this.batch = batch;
    this.#layout = layout;
    this.#edited = layout.fields.map(() => undefined);
  }

  get(field: number): Value {
    const edited = this.#edited[field];
    if (edited !== undefined) return edited[this.index];
    const column: Column | undefined = this.batch.columns[field];
    return column === undefined ? null : column.get(this.index);
  }

  set(field: number, value: Value): void {
    (this.#edited[field] ??= this.#copyOf(field))[this.index] = value;
  }

  #copyOf(field: number): Value[] {
    const column = this.batch.columns.at(field);
    return column ? valuesOf(column) : new Array<Value>(this.batch.length).fill(null);
  }

  toBatch(): Batch {
    const { columns, length } = this.batch;
    const edited = this.#edited.map((values, field) =>
      values ? new ValueColumn(values) : (columns.at(field) ?? new ConstantColumn(null, length)),
    );
    return new Batch(this.#layout, edited, length);
  }
}

/** Edits a row, or returns false to drop it. If it throws, the row is rejected. */
export type RowEditor = (row: EditableRow) => boolean | void;

/** Applies an editor to each row of one batch, and gives the rows that remain. */
export function editBatch(
  step: Step,
  batch: Batch,
  output: Layout,
  edit: RowEditor,
  errorCode?: string,
): Batch {
  const row = new EditableRow(batch, output);
  let dropped: Uint8Array | undefined;
  for (; row.index < batch.length; row.index++) {
    try {
      if (edit(row) !== false) continue;
    } catch (error) {
      step.reject(batch, row.index, error, { code: errorCode });
    }
    (dropped ??= new Uint8Array(batch.length))[row.index] = 1;
  }
  const edited = row.toBatch();
  return dropped ? edited.filter((index) => dropped[index] === 0) : edited;
}

/**
 * The whole work of a step that changes or adds fields row by row. `compile` is called once, and
 * only if a row comes, since Kettle does not look for fields until then.
 */
export async function editRows(
  step: Step,
  compile: (input: Layout, output: Layout) => RowEditor,
  errorCode?: string,
): Promise<void> {
  if (!(await step.input.hasRows())) return;
  const output = await step.outputLayout();
  const edit = compile(await step.input.layout(), output);
  for await (const batch of step.input) {
    await step.output.send(editBatch(step, batch, output, edit, errorCode));
  }
}
