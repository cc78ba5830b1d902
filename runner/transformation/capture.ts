import type { Batch } from '../rows/batch.js';
import { storeRows, type StoredRows } from '../rows/stored-rows.js';

const typesOf = (fields: StoredRows['fields']) => fields.map(({ type }) => type).join();

/**
 * Counts the rows that a step copy writes, and keeps the first ones. An executor sends each target
 * its own layout, and only rows that fit the first are kept.
 */
export class Capture {
  rowCount = 0;
  first: StoredRows = { fields: [], rows: [] };
  readonly #limit: number;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(batch: Batch): void {
    const room = this.#limit - this.first.rows.length;
    if (room > 0) {
      const { fields, rows } = storeRows(batch.slice(0, room));
      if (this.rowCount === 0) this.first = { fields, rows };
      else if (typesOf(fields) === typesOf(this.first.fields)) this.first.rows.push(...rows);
    }
    this.rowCount += batch.length;
  }
}
