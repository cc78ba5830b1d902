import { failed } from '../../errors.js';
import type { Row } from '../../rows/batch.js';
import type { Layout } from '../../rows/layout.js';
import type { RowMeta } from '../../scripting/java/rows.js';
import { present } from '../../scripting/java/values.js';
import type { RowWriter, Step } from '../../transformation/step.js';

/** The rows that a script has read, and those that it has written and that wait to be sent. */
export class RowTraffic {
  read = 0;
  written = 0;
  inputMeta: RowMeta | null = null;
  outputMeta: RowMeta | null = null;
  isFull = false;
  /** What the script asked for with `setErrors` and `stopAll`. */
  errors = 0;
  isStopping = false;
  readonly #step: Step;
  readonly #outputs = new Map<string | undefined, { layout: Layout; writer: RowWriter }>();

  constructor(step: Step) {
    this.#step = step;
  }

  /** As in Kettle, a hop keeps the layout of its first row. */
  write(meta: RowMeta, cells: (layout: Layout) => Row, target?: string): void {
    let output = this.#outputs.get(target);
    if (!output) {
      const { layout } = present(meta);
      this.#outputs.set(
        target,
        (output = { layout, writer: this.#step.output.rows(layout, target) }),
      );
    }
    output.writer.add(cells(output.layout));
    this.written++;
    this.isFull ||= output.writer.isFull;
  }

  async flush(): Promise<void> {
    this.isFull = false;
    for (const { writer } of this.#outputs.values()) await writer.flush();
  }

  /** Sends what is left, and ends the run if the script asked for that. */
  async finish(): Promise<void> {
    if (this.errors > 0) throw failed('its script reported an error', { row: this.read });
    await this.flush();
    if (this.isStopping) this.#step.run.stop('abort');
  }
}
