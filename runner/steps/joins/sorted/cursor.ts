import { Batch } from '../../../rows/batch.js';
import { valuesOf } from '../../../rows/column.js';
import { Layout } from '../../../rows/layout.js';
import { compileComparison } from '../../../values/comparison.js';
import type { Field, Value } from '../../../values/types.js';
import type { KeyFields } from '../../groups/keys/key-fields.js';

interface BatchSource {
  next(): Promise<Batch | undefined>;
}

/** A row's key, as a position in decoded key columns. */
export interface KeyAt {
  readonly keys: readonly (readonly Value[])[];
  readonly row: number;
}

export interface RowAt {
  readonly batch: Batch;
  readonly row: number;
}

/** Walks a stream row by row: `if (cursor.advance()) await cursor.load()`. */
export class Cursor implements KeyAt, RowAt {
  readonly key: KeyFields;
  batch = Batch.empty(Layout.EMPTY);
  keys: Value[][] = [];
  row = 0;
  isDone = false;
  /** Sees each batch as it is loaded. */
  inspect?: (keys: Value[][], length: number) => void;
  readonly #source: BatchSource;

  constructor(source: BatchSource, key: KeyFields) {
    this.#source = source;
    this.key = key;
  }

  /** True if the batch is used up. */
  advance(): boolean {
    return ++this.row >= this.batch.length;
  }

  async load(): Promise<void> {
    const batch = await this.#source.next();
    this.isDone = !batch;
    if (!batch) return;
    this.batch = batch;
    this.keys = this.key.columnsOf(batch).map(valuesOf);
    this.row = 0;
    this.inspect?.(this.keys, batch.length);
  }

  mark(): KeyAt & RowAt {
    return { batch: this.batch, keys: this.keys, row: this.row };
  }

  /** Reads on to the end, since a row out of order there may be a match that was missed. */
  async skipRest(): Promise<void> {
    while (!this.isDone) await this.load();
  }
}

export type KeyComparison = (a: KeyAt, b: KeyAt) => number;

export function compileKeyComparison(left: readonly Field[], right = left): KeyComparison {
  const parts = Math.min(left.length, right.length);
  const comparisons = left.slice(0, parts).map((field, i) => compileComparison(field, right[i]));
  return (a, b) => {
    for (let part = 0; part < parts; part++) {
      const order = comparisons[part](a.keys[part][a.row], b.keys[part][b.row]);
      if (order !== 0) return order;
    }
    return 0;
  };
}

/** Moves past the rows that have the cursor's key, collecting them. Only a load is waited for. */
export function takeGroup(cursor: Cursor, compare: KeyComparison): RowAt[] | Promise<RowAt[]> {
  const first = cursor.mark();
  const rows: RowAt[] = [];
  const takeFromBatch = (): boolean => {
    while (compare(first, cursor) === 0) {
      rows.push({ batch: cursor.batch, row: cursor.row });
      if (cursor.advance()) return true;
    }
    return false;
  };
  const takeFromLaterBatches = async (): Promise<RowAt[]> => {
    do await cursor.load();
    while (!cursor.isDone && takeFromBatch());
    return rows;
  };
  return takeFromBatch() ? takeFromLaterBatches() : rows;
}
