import { Big, type BigDecimal } from 'bigdecimal.js';
import { normaliseInteger } from '../values/integer.js';
import type { Field, Value, ValueType } from '../values/types.js';
import { Batch } from './batch.js';
import { Layout } from './layout.js';

export type StoredCell = string | number | boolean | null;

/** Rows as JSON, with nothing lost: the form in which result rows pass between job entries. */
export interface StoredRows {
  fields: readonly Field[];
  rows: StoredCell[][];
}

export function storeRows(batch: Batch): StoredRows {
  const fields = batch.layout.fields.map((field) => ({ ...field, lazy: undefined }));
  const rows = batch.rows().map((row) => row.map((value, i) => storeCell(value, fields[i].type)));
  return { fields, rows };
}

export function restoreRows({ fields, rows }: StoredRows): Batch {
  const values = rows.map((row) => row.map((cell, i) => restoreCell(cell, fields[i].type)));
  return Batch.fromRows(new Layout(fields), values);
}

function storeCell(value: Value, type: ValueType): StoredCell {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (type === 'Binary') return Buffer.from(value as Uint8Array).toString('base64');
  if (Object.is(value, -0)) return '-0';
  if (typeof value === 'number' && Number.isFinite(value)) return value;
  return (value as number | bigint | BigDecimal).toString();
}

function restoreCell(cell: StoredCell, type: ValueType): Value {
  if (typeof cell !== 'string') return cell;
  switch (type) {
    case 'Number':
      return Number(cell);
    case 'Integer':
      return normaliseInteger(BigInt(cell));
    case 'BigNumber':
      return Big(cell);
    case 'Timestamp':
      return BigInt(cell);
    case 'Binary':
      return Buffer.from(cell, 'base64');
    default:
      return cell;
  }
}
