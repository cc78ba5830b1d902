import type { Batch } from '../../../rows/batch.js';
import type { Layout } from '../../../rows/layout.js';
import { compileConversion } from '../../../values/conversion.js';

/** Reads a field as text, which is empty for null. */
export function compileTextOf(input: Layout, name: string): (batch: Batch, row: number) => string {
  const position = input.require(name);
  const toText = compileConversion(input.fields[position], 'String');
  return (batch, row) => toText(batch.columns[position].get(row)) ?? '';
}
