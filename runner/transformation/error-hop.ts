import { failed, toFailure } from '../errors.js';
import type { ErrorHandling } from '../kettle/transformation.js';
import type { Variables } from '../kettle/variables.js';
import { parseInteger } from '../kettle/xml.js';
import { Batch } from '../rows/batch.js';
import { RowGatherer } from '../rows/gather.js';
import { Layout } from '../rows/layout.js';
import { createField, type Field, type Value } from '../values/types.js';
import type { HopWriter } from './hop-writer.js';
import type { StepMetrics } from './outcome.js';
import type { RejectionDetails } from './step.js';

/** A step's error handling: rejected rows gain the error's fields and leave by their own hop. */
export class ErrorHop {
  readonly #hop?: HopWriter;
  readonly #metrics: StepMetrics;
  /** The count, description, fields and code, of which only the named ones are added. */
  readonly #allFields: Field[];
  readonly #fields: Field[];
  readonly #limits: { errors: number; percent: number; afterRows: number };
  #rows?: RowGatherer;
  #details: Value[][] = [];

  /** With its hop disabled, rejected rows are counted and go nowhere, as in Kettle. */
  constructor(
    handling: ErrorHandling,
    hop: HopWriter | undefined,
    variables: Variables,
    metrics: StepMetrics,
  ) {
    this.#hop = hop;
    this.#metrics = metrics;
    const texts = [handling.descriptionField, handling.fieldsField, handling.codesField];
    this.#allFields = [
      createField(variables.expand(handling.countField), 'Integer', { length: 3 }),
      ...texts.map((name) => createField(variables.expand(name), 'String')),
    ];
    this.#fields = this.#allFields.filter((field) => field.name !== '');
    this.#limits = {
      errors: readLimit('max_errors', variables.expand(handling.maxErrors)),
      percent: readLimit('max_pct_errors', variables.expand(handling.maxPercent)),
      afterRows: readLimit('min_pct_rows', variables.expand(handling.minRowsForPercent)),
    };
  }

  get isConnected(): boolean {
    return this.#hop !== undefined;
  }

  add(batch: Batch, row: number, error: unknown, details: RejectionDetails, read: number): void {
    const { cause, field } = toFailure(error);
    const values = [
      details.count ?? 1,
      cause,
      details.fields ?? field ?? null,
      details.code ?? null,
    ];
    (this.#rows ??= new RowGatherer(batch.layout)).add(batch, row);
    this.#details.push(values.filter((_, i) => this.#allFields[i].name !== ''));
    this.#metrics.rejected++;
    this.#checkLimits(read, cause);
  }

  async flush(): Promise<void> {
    if (!this.#rows?.length) return;
    const rows = this.#rows.drain();
    const details = Batch.fromRows(new Layout(this.#fields), this.#details);
    this.#details = [];
    await this.#hop?.write(rows.extend(rows.layout.append(this.#fields), details.columns));
  }

  async end(input: Layout): Promise<void> {
    for (const outlet of this.#hop?.outlets ?? []) await outlet.end(input.append(this.#fields));
  }

  #checkLimits(read: number, lastCause: string): void {
    const { errors, percent, afterRows } = this.#limits;
    const { rejected } = this.#metrics;
    const exceeded = (limit: string) =>
      failed(
        `${rejected} of ${read} rows were rejected, more than ${limit}; the last: ${lastCause}`,
      );
    if (errors > 0 && rejected > errors) throw exceeded(String(errors));
    if (percent > 0 && read >= afterRows && Math.ceil((100 * rejected) / read) > percent) {
      throw exceeded(`${percent}%`);
    }
  }
}

function readLimit(tag: string, text: string): number {
  const limit = text === '' ? 0 : parseInteger(text, NaN);
  if (Number.isNaN(limit)) throw failed(`its error handling has "${text}" for <${tag}>`);
  return limit;
}
