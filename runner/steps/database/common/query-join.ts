import type { Database } from '../../../databases/database.js';
import type { Statement } from '../../../databases/dialect.js';
import { streamRows } from '../../../databases/stream-rows.js';
import { failed } from '../../../errors.js';
import { flag, integer, type Settings } from '../../../kettle/settings.js';
import { Batch, BATCH_ROWS, type Row } from '../../../rows/batch.js';
import { Layout } from '../../../rows/layout.js';
import type { Step } from '../../../transformation/step.js';

export const queryJoinSettings = { isOuter: flag('outer_join'), limit: integer('rowlimit', 0) };

export interface QueryJoin {
  errorCode: string;
  queryFor(batch: Batch, row: number): Pick<Statement, 'sql' | 'parameters'>;
  /** The fields that every result must have. By default, those of the first. */
  template?: Layout;
  /** Whether a row with the same SQL as the one before gets that row's result. */
  reusesResults?: boolean;
}

/** Runs a query for each input row, and writes the row once for each row of the result. */
export async function joinQueries(
  step: Step<Settings<typeof queryJoinSettings>>,
  database: Database,
  join: QueryJoin,
): Promise<void> {
  const joined = new JoinedRows(step, await step.input.layout(), join.template);
  const limit = Math.max(step.settings.limit, 0);
  let last: { sql: string; results: Batch[] } | undefined;

  const joinRow = async (batch: Batch, row: number) => {
    const query = join.queryFor(batch, row);
    const results: Batch[] = [];
    let count = 0;
    const add = (result: Batch) => {
      count += result.length;
      if (join.reusesResults) results.push(result);
      return joined.add(batch, row, result);
    };
    if (query.sql === last?.sql) for (const result of last.results) await add(result);
    else await streamRows(database, { ...query, limit }, add);
    if (join.reusesResults) last = { sql: query.sql, results };
    step.metrics.input += count + 1;
    if (count === 0 && step.settings.isOuter) joined.addUnmatched(row);
  };

  for await (const batch of step.input) {
    for (let row = 0; row < batch.length; row++) {
      await joinRow(batch, row).catch((error: unknown) => {
        if (!database.isUsable) throw error;
        step.reject(batch, row, error, { code: join.errorCode });
      });
    }
    await joined.flush(batch);
  }
}

class JoinedRows {
  readonly #step: Step;
  readonly #input: Layout;
  #added?: Layout;
  #output?: Layout;
  #positions: number[] = [];
  #rows: Row[] = [];

  constructor(step: Step, input: Layout, added?: Layout) {
    this.#step = step;
    this.#input = input;
    this.#added = added;
  }

  async add(batch: Batch, position: number, result: Batch): Promise<void> {
    this.#added ??= result.layout;
    const [wanted, given] = [this.#added, result.layout].map(({ fields }) =>
      fields.map(({ type }) => type).join(', '),
    );
    if (result.length > 0 && wanted !== given) {
      throw failed(`the query gives the types ${given}, where ${wanted} are expected`);
    }
    for (const row of result.rows()) {
      this.#positions.push(position);
      this.#rows.push(row);
    }
    if (this.#rows.length >= BATCH_ROWS) await this.flush(batch);
  }

  addUnmatched(position: number): void {
    this.#positions.push(position);
    this.#rows.push([]);
  }

  async flush(batch: Batch): Promise<void> {
    const added = this.#added;
    // With no rows it still sends, so that its layout is known.
    if (!added) return;
    this.#output ??= this.#input.append(
      added.fields.map((field) => ({ ...field, origin: this.#step.name })),
    );
    const { columns } = Batch.fromRows(added, this.#rows);
    const rows = batch.take(this.#positions).extend(this.#output, columns);
    this.#positions = [];
    this.#rows = [];
    await this.#step.output.send(rows);
  }
}
