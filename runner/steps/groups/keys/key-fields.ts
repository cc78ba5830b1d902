import { failed } from '../../../errors.js';
import type { Batch } from '../../../rows/batch.js';
import type { Column } from '../../../rows/column.js';
import type { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';
import { compileFormatter } from '../../../values/conversion.js';
import { quote } from '../../../values/text.js';
import type { Field, Value } from '../../../values/types.js';

/** The fields that make up a key, found in a layout. */
export class KeyFields {
  readonly indices: readonly number[];
  readonly fields: readonly Field[];

  constructor(layout: Layout, indices: readonly number[]) {
    this.indices = indices;
    this.fields = layout.pick(indices).fields;
  }

  static named(layout: Layout, names: readonly string[]): KeyFields {
    return new KeyFields(
      layout,
      names.map((name) => layout.require(name)),
    );
  }

  /** With no names, the whole row is the key. */
  static namedOrAll(layout: Layout, names: readonly string[]): KeyFields {
    if (names.length > 0) return KeyFields.named(layout, names);
    return new KeyFields(layout, [...layout.fields.keys()]);
  }

  columnsOf(batch: Batch): Column[] {
    return this.indices.map((index) => batch.columns[index]);
  }

  valuesAt(batch: Batch, row: number): Value[] {
    return this.indices.map((index) => batch.columns[index].get(row));
  }

  describe(values: readonly Value[]): string {
    const parts = this.fields.map((field, part) => {
      const text = compileFormatter(field)(values[part]);
      return `${field.name}=${text === null ? 'null' : quote(text)}`;
    });
    return parts.join(', ');
  }
}

/** Where Kettle would give wrong rows in silence: a warning, or an error if the run is strict. */
export function reportDisorder(step: Step, cause: string, row: number): void {
  if (step.run.options.strict) throw failed(cause, { row });
  step.log.warn(`step "${step.name}", row ${row}: ${cause}, so its result may be wrong`);
}
