import { plainRows } from '../rows/plain-cells.js';
import type { StoredCell } from '../rows/stored-rows.js';
import type { CopyCapture } from '../transformation/outcome.js';
import type { Field } from '../values/types.js';

/** A step's first rows as plain cells, its copies one after another. */
export interface CapturedStep {
  fields: Pick<Field, 'name' | 'type'>[];
  rowCount: number;
  rows: StoredCell[][];
  errorRowCount: number;
}

export function capturedStep(captures: CopyCapture[], step: string, limit: number): CapturedStep {
  const copies = captures.filter((capture) => capture.step === step);
  const fields = copies.find((copy) => copy.rowCount > 0)?.first.fields ?? [];
  return {
    fields: fields.map(({ name, type }) => ({ name, type })),
    rowCount: copies.reduce((sum, copy) => sum + copy.rowCount, 0),
    rows: copies.flatMap((copy) => plainRows(copy.first)).slice(0, limit),
    errorRowCount: copies.reduce((sum, copy) => sum + copy.errorRowCount, 0),
  };
}

/** The JSON of `--capture`. */
export function formatCaptures(captures: CopyCapture[], limit: number): string {
  const names = [...new Set(captures.map((capture) => capture.step))];
  const steps = names.map((name) => [name, capturedStep(captures, name, limit)] as const);
  return `${JSON.stringify({ steps: Object.fromEntries(steps) })}\n`;
}
