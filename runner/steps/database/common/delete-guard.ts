import { countRows } from '../../../databases/catalog.js';
import type { Table } from '../../../databases/table.js';
import { failed } from '../../../errors.js';
import { greatestDeleteShare } from '../../../transformation/guards.js';
import type { Step } from '../../../transformation/step.js';
import { requireRollback } from './write-rows.js';

/** Fails a step that deletes too great a share of the rows that a table had when it began. */
export class DeleteGuard {
  readonly #share: number;
  readonly #tables = new Map<Table, { had: number; deleted: number }>();

  private constructor(share: number) {
    this.#share = share;
  }

  /** A guarded step must commit only at its end, so that failing undoes all its work. */
  static of({ run, name, copy }: Step): DeleteGuard | undefined {
    const share = greatestDeleteShare(run.options, name);
    if (share === undefined) return undefined;
    if (copy.count > 1) throw failed('a guard on deletes needs a step with one copy');
    return new DeleteGuard(share);
  }

  /** Call it before any write to the table. */
  async watch(table: Table): Promise<void> {
    if (this.#tables.has(table)) return;
    await requireRollback(table, 'a guard on deletes');
    this.#tables.set(table, { had: await countRows(table.database, table.name), deleted: 0 });
  }

  count(table: Table, rows: number): void {
    const counts = this.#tables.get(table)!;
    counts.deleted += rows;
    if (counts.deleted / counts.had > this.#share) {
      throw failed(
        `it would delete at least ${counts.deleted} of the ${counts.had} rows of ${table.name}, ` +
          `and its guard allows a share of ${this.#share}`,
      );
    }
  }
}
