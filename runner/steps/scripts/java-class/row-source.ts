import type { Batch } from '../../../rows/batch.js';
import { toJava, type JavaRow } from '../../../scripting/java/cells.js';
import { resizedCopy, RowMeta } from '../../../scripting/java/rows.js';
import type { Input } from '../../../transformation/step.js';

/** An input that is read one Java row at a time: Kettle's RowSet. */
export class RowSource {
  readonly #input: Input;
  #batch?: Batch;
  #meta: RowMeta | null = null;
  #index = 0;
  #hasEnded = false;

  constructor(input: Input) {
    this.#input = input;
  }

  /** Whether `fill` must come before the next `take`. */
  get needsRows(): boolean {
    return !this.#hasEnded && this.#index >= (this.#batch?.length ?? 0);
  }

  async fill(): Promise<void> {
    this.#batch = await this.#input.next();
    this.#index = 0;
    if (this.#batch) this.#meta ??= new RowMeta(this.#batch.layout);
    else this.#hasEnded = true;
  }

  take(): JavaRow | null {
    if (!this.#batch) return null;
    const { columns, layout } = this.#batch;
    const row = resizedCopy(null, columns.length);
    for (let field = 0; field < columns.length; field++) {
      row[field] = toJava(columns[field].get(this.#index), layout.fields[field].type);
    }
    this.#index++;
    return row;
  }

  getRowMeta(): RowMeta | null {
    return this.#meta;
  }
}
