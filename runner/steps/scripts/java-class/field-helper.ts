import type { JavaRow } from '../../../scripting/java/cells.js';
import { JavaException } from '../../../scripting/java/exceptions.js';
import type { RowMeta } from '../../../scripting/java/rows.js';
import { TypedGetters, type ValueMeta } from '../../../scripting/java/value-meta.js';
import { present } from '../../../scripting/java/values.js';
import type { ValueType } from '../../../values/types.js';

/** What `get(Fields.In, name)` gives. */
export class FieldHelper extends TypedGetters {
  readonly #index: number;
  readonly #meta: ValueMeta;

  constructor(rowMeta: RowMeta | null, name: string) {
    super();
    this.#index = present(rowMeta).indexOfValue(name);
    const meta = rowMeta?.getValueMeta(this.#index);
    if (!meta) throw new JavaException('KettleStepException', `the row has no field "${name}"`);
    this.#meta = meta;
  }

  protected read(type: ValueType, [row]: unknown[]): unknown {
    return this.#meta.read(type, [this.getObject(row as JavaRow)]);
  }

  getObject(row: JavaRow): unknown {
    return present(row)[this.#index];
  }

  getLong(row: JavaRow): unknown {
    return this.getInteger(row);
  }

  getDouble(row: JavaRow): unknown {
    return this.getNumber(row);
  }

  getBigDecimal(row: JavaRow): unknown {
    return this.getBigNumber(row);
  }

  getValueMeta(): ValueMeta {
    return this.#meta;
  }

  indexOfValue(): number {
    return this.#index;
  }

  setValue(row: JavaRow, value: unknown): void {
    present(row)[this.#index] = value;
  }
}
