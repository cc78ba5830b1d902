import type { BigDecimal } from 'bigdecimal.js';
import { restoreRows, type StoredCell } from '../runner/rows/stored-rows.js';
import type { CopyCapture } from '../runner/transformation/outcome.js';
import type { Value, ValueType } from '../runner/values/types.js';

const NANOS_IN_MILLI = 1_000_000n;

/** The JSON of `--capture`: each step's copies one after another. */
export function formatCaptures(captures: CopyCapture[], limit: number): string {
  const names = new Set(captures.map((capture) => capture.step));
  const steps = [...names].map((name) => {
    const copies = captures.filter((capture) => capture.step === name);
    const fields = copies.find((copy) => copy.rowCount > 0)?.first.fields ?? [];
    const step = {
      fields: fields.map(({ name, type }) => ({ name, type })),
      rowCount: copies.reduce((sum, copy) => sum + copy.rowCount, 0),
      rows: copies.flatMap(plainRows).slice(0, limit),
      errorRowCount: copies.reduce((sum, copy) => sum + copy.errorRowCount, 0),
    };
    return [name, step] as const;
  });
  return `${JSON.stringify({ steps: Object.fromEntries(steps) })}\n`;
}

export function plainRows({ first }: CopyCapture): StoredCell[][] {
  const rows = restoreRows(first).rows();
  return rows.map((row) => row.map((value, i) => plainCell(value, first.fields[i].type)));
}

function plainCell(value: Value, type: ValueType): StoredCell {
  if (value === null) return null;
  switch (type) {
    case 'Number':
      return Number.isFinite(value) ? (value as number) : (value as number).toString();
    case 'Integer':
      return (value as number | bigint).toString();
    case 'BigNumber':
      return (value as BigDecimal).toPlainString();
    case 'Date':
      return new Date(value as number).toISOString();
    case 'Timestamp': {
      const nanos = value as bigint;
      const millis = nanos / NANOS_IN_MILLI - (nanos % NANOS_IN_MILLI < 0n ? 1n : 0n);
      return new Date(Number(millis)).toISOString();
    }
    case 'Binary':
      return Buffer.from(value as Uint8Array).toString('base64');
    default:
      return value as StoredCell;
  }
}
