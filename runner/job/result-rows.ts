import { failed } from '../errors.js';
import type { Batch } from '../rows/batch.js';
import { restoreRows, type StoredRows } from '../rows/stored-rows.js';
import { compileFormatter } from '../values/conversion.js';

/** One result row, still in its stored form. */
export function rowAt(rows: readonly StoredRows[], index: number): StoredRows {
  let rest = index;
  for (const part of rows) {
    if (rest < part.rows.length) return { fields: part.fields, rows: [part.rows[rest]] };
    rest -= part.rows.length;
  }
  throw failed(`the result has no row ${index + 1}`);
}

/** Every result row as texts, each in its field's mask. */
export function rowsAsText(rows: readonly StoredRows[]): (string | null)[][] {
  return rows.flatMap((part) => batchAsText(restoreRows(part)));
}

/** A field of one result row, as text in its mask. */
export function fieldAsText(row: StoredRows, name: string): string | null {
  const batch = restoreRows(row);
  return batchAsText(batch)[0][batch.layout.require(name)];
}

export function batchAsText(batch: Batch): (string | null)[][] {
  const formats = batch.layout.fields.map((field) => compileFormatter(field));
  return batch.rows().map((row) => row.map((value, index) => formats[index](value)));
}
