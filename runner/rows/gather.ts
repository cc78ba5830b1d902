import type { Value } from '../values/types.js';
import { Batch } from './batch.js';
import {
  BytesColumn,
  NULL_START,
  NumberColumn,
  UnreadableColumn,
  ValueColumn,
  type Column,
} from './column.js';
import type { Layout } from './layout.js';
import { LazyColumn } from './lazy-column.js';

const NO_SOURCE = -1;

/** For each gathered row, which source it comes from and its position there. */
interface Picks {
  sources: ArrayLike<number>;
  rows: ArrayLike<number>;
}

/**
 * Collects rows from many batches of one layout without decoding them, so that text stays bytes
 * and lazy fields keep their original text. Sorts and joins build their output with it.
 */
export class RowGatherer {
  readonly #layout: Layout;
  readonly #batches = new Map<Batch, number>();
  #sources: number[] = [];
  #rows: number[] = [];

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  get length(): number {
    return this.#rows.length;
  }

  add(batch: Batch, row: number): void {
    let source = this.#batches.get(batch);
    if (source === undefined) this.#batches.set(batch, (source = this.#batches.size));
    this.#sources.push(source);
    this.#rows.push(row);
  }

  addNulls(): void {
    this.#sources.push(NO_SOURCE);
    this.#rows.push(0);
  }

  /** The rows added since the last call. */
  drain(): Batch {
    const picks = { sources: this.#sources, rows: this.#rows };
    const batch = gatherRows(this.#layout, [...this.#batches.keys()], picks);
    this.#batches.clear();
    this.#sources = [];
    this.#rows = [];
    return batch;
  }
}

function gatherRows(layout: Layout, batches: readonly Batch[], picks: Picks): Batch {
  const columns = layout.fields.map((_, field) => {
    const sources = batches.map((batch) => batch.columns[field]);
    return gatherColumn(sources, picks);
  });
  return new Batch(layout, columns, picks.rows.length);
}

function gatherColumn(columns: Column[], picks: Picks): Column {
  const unreadable = columns.find((column) => column instanceof UnreadableColumn);
  if (unreadable) return new UnreadableColumn(unreadable.reason, picks.rows.length);
  if (columns.length === 0) return gatherValues(columns, picks);
  if (columns.every((column) => column instanceof NumberColumn)) {
    return gatherNumbers(columns, picks);
  }
  if (columns.every((column) => column instanceof BytesColumn)) return gatherBytes(columns, picks);
  if (isLazyAlike(columns)) {
    const texts = columns.map((column) => column.text);
    return new LazyColumn(gatherBytes(texts, picks), columns[0].formats);
  }
  return gatherValues(columns, picks);
}

function isLazyAlike(columns: Column[]): columns is LazyColumn[] {
  const [first] = columns;
  if (!(first instanceof LazyColumn)) return false;
  return columns.every((other) => other instanceof LazyColumn && other.formats === first.formats);
}

function gatherValues(columns: Column[], { sources, rows }: Picks): ValueColumn {
  const values = new Array<Value>(rows.length);
  for (let i = 0; i < rows.length; i++) {
    values[i] = sources[i] === NO_SOURCE ? null : columns[sources[i]].get(rows[i]);
  }
  return new ValueColumn(values);
}

function gatherNumbers(columns: NumberColumn[], { sources, rows }: Picks): NumberColumn {
  const numbers = new Float64Array(rows.length);
  const nulls = new Uint8Array(rows.length).fill(1);
  for (let i = 0; i < rows.length; i++) {
    if (sources[i] === NO_SOURCE) continue;
    const column = columns[sources[i]];
    numbers[i] = column.numbers[rows[i]];
    nulls[i] = column.nulls[rows[i]];
  }
  return new NumberColumn(numbers, nulls);
}

function gatherBytes(columns: BytesColumn[], { sources, rows }: Picks): BytesColumn {
  const starts = new Int32Array(rows.length).fill(NULL_START);
  const ends = new Int32Array(rows.length);
  let size = 0;
  for (let i = 0; i < rows.length; i++) {
    if (sources[i] === NO_SOURCE) continue;
    const column = columns[sources[i]];
    if (column.starts[rows[i]] === NULL_START) continue;
    starts[i] = size;
    ends[i] = size += column.ends[rows[i]] - column.starts[rows[i]];
  }
  const bytes = Buffer.allocUnsafeSlow(size);
  for (let i = 0; i < rows.length; i++) {
    if (starts[i] === NULL_START) continue;
    const column = columns[sources[i]];
    // Cells are short, and a loop beats a call into Buffer.copy.
    let from = column.starts[rows[i]];
    for (let to = starts[i]; to < ends[i]; to++) bytes[to] = column.bytes[from++];
  }
  return new BytesColumn(bytes, starts, ends);
}
