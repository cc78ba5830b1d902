import type { Database } from '../../../databases/database.js';
import type { Table } from '../../../databases/table.js';
import { failed } from '../../../errors.js';
import type { Batch } from '../../../rows/batch.js';
import { RowGatherer } from '../../../rows/gather.js';
import type { Counters } from '../../../transformation/outcome.js';
import type { RejectionDetails, Step } from '../../../transformation/step.js';

/** Where errors are expected, so few rows go one by one: a failed set uses up generated keys. */
const SMALLEST_TOLERANT_SET = 32;
const IGNORED_ERRORS_LOGGED = 20;
const SERVER_IS_BUSY_AFTER_MS = 2;

export interface Refusal {
  row: number;
  error: Error;
  details?: RejectionDetails;
}

export interface Written extends Partial<Pick<Counters, 'input' | 'output' | 'updated'>> {
  /** The rows to pass on. */
  passed: Batch;
  /** What counts toward the commit size, if not `output` and `updated`. */
  writes?: number;
  /** Rows that fail with nothing to undo. */
  refused?: Refusal[];
  /** Runs once the write stands, before any commit. What it throws fails the step. */
  check?: () => void;
}

/** `never` where fewer rows would not fit either. */
export type Fit = boolean | 'never';

export interface Writing {
  /** Rows written between commits. */
  commitSize: number;
  errorCode?: string;
  /** Whether rows are passed on only once they are committed. */
  holdsRows?: boolean;
  /** Whether a row that fails, with no error hop, is passed on as it came. */
  ignoresErrors?: boolean;
  /** Whether `write` gives for these rows together what it gives for each in turn. */
  fitsSet?: (rows: Batch) => Promise<Fit>;
  /** It may be undone and called again with fewer rows. */
  write(rows: Batch): Promise<Written>;
}

/** Writes a step's whole input in sets, with the commits and errors of writing row by row. */
export async function writeRows(step: Step, database: Database, writing: Writing): Promise<void> {
  database.usesTransactions = true;
  await new SetWriter(step, database, writing).writeAll();
}

/** For work that cannot be done in sets. With a commit size of 0, each statement commits itself. */
export async function writeEachRow(
  step: Step,
  database: Database,
  { commitSize, errorCode }: Pick<Writing, 'commitSize' | 'errorCode'>,
  write: (row: Batch) => Promise<Batch>,
): Promise<void> {
  database.usesTransactions ||= commitSize > 0;
  const writing = {
    commitSize: Math.max(commitSize, 1),
    errorCode,
    write: async (row: Batch) => ({ passed: await write(row), writes: 1 }),
  };
  await new SetWriter(step, database, writing).writeAll();
}

/** Some tables, such as MyISAM's, keep every write at once. */
export async function requireRollback(table: Table, purpose: string): Promise<void> {
  if (!(await table.canRollBack())) {
    throw failed(`the table ${table.name} cannot roll back, which ${purpose} needs`);
  }
}

class SetWriter {
  readonly #step: Step;
  readonly #database: Database;
  readonly #writing: Writing;
  readonly #commitSize: number;
  readonly #isTolerant: boolean;
  /** Rows written since the last whole multiple of the commit size. */
  #open = 0;
  #ignored = 0;
  #fitsSet: Writing['fitsSet'];
  #held: Batch[] = [];
  #ready: Batch[] = [];

  constructor(step: Step, database: Database, writing: Writing) {
    this.#step = step;
    this.#database = database;
    this.#writing = writing;
    this.#fitsSet = writing.fitsSet;
    this.#commitSize = database.isShared ? Infinity : writing.commitSize;
    this.#isTolerant =
      (step.hasErrorHop && writing.errorCode !== undefined) || !!writing.ignoresErrors;
  }

  async writeAll(): Promise<void> {
    for await (const batch of this.#step.input) await this.#add(batch);
    if (!this.#database.isShared) await this.#commit();
    await this.#passOn();
  }

  /** Earlier steps then work while the server does, and not while it waits for this thread. */
  async #readingAhead(work: Promise<void>): Promise<void> {
    const timer = setTimeout(() => this.#step.input.readAhead(), SERVER_IS_BUSY_AFTER_MS);
    await work.finally(() => clearTimeout(timer));
  }

  async #add(batch: Batch): Promise<void> {
    for (let start = 0; start < batch.length;) {
      // A set ends where Kettle would commit, but passes over the commits before that.
      const left = batch.length - start;
      const pastLastCommit = (this.#open + left) % this.#commitSize;
      const setEnd = pastLastCommit < left ? batch.length - pastLastCommit : batch.length;
      const end = this.#fitsSet ? setEnd : start + 1;
      await this.#readingAhead(this.#database.inTurn(() => this.#writeRange(batch, start, end)));
      await this.#passOn();
      start = end;
    }
  }

  async #writeRange(batch: Batch, start: number, end: number): Promise<void> {
    const fitsSet = this.#fitsSet;
    const smallest = this.#isTolerant ? SMALLEST_TOLERANT_SET : 2;
    if (!fitsSet || end - start < smallest) return this.#writeEach(batch, start, end);
    const rows = batch.slice(start, end);
    let written: Written | undefined;
    try {
      written = await this.#database.attempt(async () => {
        const fit = await fitsSet(rows);
        if (fit === 'never') this.#fitsSet = undefined;
        if (fit !== true) return undefined;
        const result = await this.#writing.write(rows);
        if (result.refused?.length && !this.#isTolerant) throw result.refused[0].error;
        return result;
      });
    } catch (error) {
      if (!this.#database.isUsable) throw error;
      if (!this.#isTolerant) return this.#writeEach(batch, start, end);
    }
    if (written) return this.#record(written, batch, start);
    const middle = (start + end) >> 1;
    await this.#writeRange(batch, start, middle);
    await this.#writeRange(batch, middle, end);
  }

  async #writeEach(batch: Batch, start: number, end: number): Promise<void> {
    for (let row = start; row < end; row++) {
      const rows = batch.slice(row, row + 1);
      const write = () => this.#writing.write(rows);
      const written = await (this.#isTolerant ? this.#database.attempt(write) : write()).catch(
        (error: Error) => this.#afterError(rows, error),
      );
      await this.#record(written, batch, row);
    }
  }

  #afterError(rows: Batch, error: Error): Written {
    if (!this.#database.isUsable) throw error;
    if (this.#step.hasErrorHop || !this.#writing.ignoresErrors) {
      return { passed: rows.slice(0, 0), refused: [{ row: 0, error }] };
    }
    if (this.#ignored++ < IGNORED_ERRORS_LOGGED) this.#step.log.warn(error.message);
    return { passed: rows };
  }

  async #record(written: Written, batch: Batch, start: number): Promise<void> {
    const { passed, refused = [], input = 0, output = 0, updated = 0 } = written;
    const { metrics } = this.#step;
    written.check?.();
    for (const { row, error, details } of refused) {
      this.#step.reject(batch, start + row, error, { code: this.#writing.errorCode, ...details });
    }
    metrics.input += input;
    metrics.output += output;
    metrics.updated += updated;
    const holds =
      this.#writing.holdsRows && this.#step.hasDependents && this.#commitSize < Infinity;
    (holds ? this.#held : this.#ready).push(passed);
    this.#open += written.writes ?? output + updated;
    if (this.#open >= this.#commitSize) await this.#commit();
  }

  async #commit(): Promise<void> {
    await this.#database.commit();
    this.#open %= this.#commitSize;
    this.#ready = this.#ready.concat(this.#held);
    this.#held = [];
  }

  async #passOn(): Promise<void> {
    const batches = this.#ready.filter((batch) => batch.length > 0);
    this.#ready = [];
    if (batches.length > 2) batches.splice(0, batches.length, joinBatches(batches));
    for (const batch of batches) await this.#step.output.send(batch);
  }
}

function joinBatches(batches: Batch[]): Batch {
  const gatherer = new RowGatherer(batches[0].layout);
  for (const batch of batches) {
    for (let row = 0; row < batch.length; row++) gatherer.add(batch, row);
  }
  return gatherer.drain();
}
