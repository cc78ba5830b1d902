import { failed } from '../errors.js';
import { parseBigNumber, type BigNumber } from '../values/big-number.js';
import { millisOfTimestamp, timestampOfMillis } from '../values/calendar.js';
import { normaliseInteger } from '../values/integer.js';
import type { Field, Value, ValueType } from '../values/types.js';
import { restoreRows, type StoredCell, type StoredRows } from './stored-rows.js';

/** Cells as people and other programs read them, whatever the masks: decimals, ISO 8601, base64. */
export function plainRows(stored: StoredRows): StoredCell[][] {
  const rows = restoreRows(stored).rows();
  return rows.map((row) => row.map((value, i) => plainCell(value, stored.fields[i].type)));
}

function plainCell(value: Value, type: ValueType): StoredCell {
  if (value === null) return null;
  switch (type) {
    case 'Number':
      return Number.isFinite(value) ? (value as number) : (value as number).toString();
    case 'Integer':
      return (value as number | bigint).toString();
    case 'BigNumber':
      return (value as BigNumber).toPlainString();
    case 'Date':
      return new Date(value as number).toISOString();
    case 'Timestamp':
      return new Date(millisOfTimestamp(value as bigint)).toISOString();
    case 'Binary':
      return Buffer.from(value as Uint8Array).toString('base64');
    default:
      return value as StoredCell;
  }
}

const ISO_INSTANT = /^[+-]?\d{4,6}-\d\d-\d\d(T[\d:.]+(Z|[+-]\d\d:\d\d))?$/;

function parseInstant(text: string): number | undefined {
  const instant = ISO_INSTANT.test(text) ? Date.parse(text) : NaN;
  return Number.isNaN(instant) ? undefined : instant;
}

const PARSERS: Record<ValueType, (text: string) => Value | undefined> = {
  None: () => undefined,
  String: (text) => text,
  Number: (text) => (text === 'NaN' || !Number.isNaN(Number(text)) ? Number(text) : undefined),
  Integer: (text) => (/^-?\d+$/.test(text) ? normaliseInteger(BigInt(text)) : undefined),
  BigNumber: parseBigNumber,
  Date: parseInstant,
  Timestamp(text) {
    const instant = parseInstant(text);
    return instant === undefined ? undefined : timestampOfMillis(instant);
  },
  Boolean: (text) => (/^(true|false)$/i.test(text) ? text.toLowerCase() === 'true' : undefined),
  Binary: (text) => Buffer.from(text, 'base64'),
};

/** The value that a plain cell's text stands for. */
export function parsePlainCell(text: string | null, { name, type }: Field): Value {
  if (text === null || (type !== 'String' && text.trim() === '')) return null;
  const value = PARSERS[type](text);
  if (value !== undefined) return value;
  const hint = type === 'Date' || type === 'Timestamp' ? ', such as 2024-06-01T09:30:00Z' : '';
  throw failed(`"${text}" is not a plain ${type}${hint}`, { field: name });
}
