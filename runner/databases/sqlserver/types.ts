import { TYPES, type Request } from 'tedious';
import { failed } from '../../errors.js';
import type { BigNumber } from '../../values/big-number.js';
import { findZone, timestampOfMillis } from '../../values/calendar.js';
import { asBuffer } from '../../values/charsets.js';
import { UNLIMITED } from '../../values/text.js';
import type { Field, Value } from '../../values/types.js';
import { instantOfWallTime } from '../../values/zones.js';
import type { Parameter, ResultColumn } from '../dialect.js';
import {
  asGiven,
  compileNumberReader,
  decimalField,
  integerField,
  resultField,
  timestampField,
} from '../result-fields.js';
import type { Traits } from '../target.js';
import { compileTemporalWriter } from '../temporal.js';

export interface ColumnDescription {
  colName: string;
  type: { name: string };
  dataLength?: number;
  precision?: number;
  scale?: number;
}

/** The protocol has one type for each family of columns that may be null, told apart by size. */
const BY_SIZE: Record<string, Record<number, string> | undefined> = {
  IntN: { 1: 'TinyInt', 2: 'SmallInt', 4: 'Int', 8: 'BigInt' },
  FloatN: { 4: 'Real', 8: 'Float' },
  MoneyN: { 4: 'SmallMoney', 8: 'Money' },
  DateTimeN: { 4: 'SmallDateTime', 8: 'DateTime' },
};
const INTEGERS = { TinyInt: 'tiny', SmallInt: 'small', Int: 'regular', BigInt: 'big' } as const;
const DECIMALS = ['Decimal', 'Numeric', 'Money', 'SmallMoney'];
const LONGEST_BYTES = 8000;

/** The driver reads a decimal through a double, which is sure of this many digits. */
const EXACT_DIGITS = 15;

export function resultColumn(description: ColumnDescription, traits: Traits): ResultColumn {
  const { type, dataLength = 0 } = description;
  const sqlType = BY_SIZE[type.name]?.[dataLength] ?? type.name.replace(/N$/, '');
  const field = fieldOf(sqlType, description, traits);
  return { field, sqlType, decode: compileReader(field, sqlType) };
}

function fieldOf(sqlType: string, description: ColumnDescription, traits: Traits): Field {
  const { colName: name, dataLength = UNLIMITED, precision = 0, scale = 0 } = description;
  switch (sqlType) {
    case 'TinyInt':
    case 'SmallInt':
    case 'Int':
    case 'BigInt':
      return integerField(name, INTEGERS[sqlType]);
    case 'Real':
    case 'Float':
      return resultField(name, 'Number', sqlType === 'Real' ? 7 : 15);
    case 'Money':
    case 'SmallMoney':
      return decimalField(name, sqlType === 'Money' ? 19 : 10, 4);
    case 'Decimal':
    case 'Numeric':
      return decimalField(name, precision, scale);
    case 'Bit':
      return resultField(name, 'Boolean');
    case 'Date':
    case 'Time':
      return resultField(name, 'Date');
    case 'SmallDateTime':
    case 'DateTime':
    case 'DateTime2':
    case 'DateTimeOffset':
      return timestampField(name, sqlType === 'DateTime' ? 3 : scale, traits);
    case 'Binary':
    case 'VarBinary':
    case 'Image':
    case 'UDT':
      return resultField(name, 'Binary');
    case 'UniqueIdentifier':
      return resultField(name, 'String', 36);
    default:
      if (dataLength > LONGEST_BYTES) return resultField(name, 'String', UNLIMITED);
      return resultField(name, 'String', sqlType.startsWith('N') ? dataLength / 2 : dataLength);
  }
}

function compileReader(field: Field, sqlType: string): ResultColumn['decode'] {
  if (field.type === 'String') return String;
  if (field.type === 'Boolean' || field.type === 'Binary') return asGiven;
  if (field.type === 'Date' || field.type === 'Timestamp') return compileDateReader(field, sqlType);
  const read = compileNumberReader(field);
  // The driver widens a real, which would show digits that were never stored.
  if (sqlType === 'Real') return (cell: number) => Number(cell.toPrecision(7));
  if (!DECIMALS.includes(sqlType)) return read;
  return (cell: number) => {
    if (Math.abs(cell) * 10 ** field.precision < 10 ** EXACT_DIGITS) {
      return read(cell.toFixed(field.precision));
    }
    throw failed(
      `the SQL Server driver cannot read a decimal of more than ${EXACT_DIGITS} digits exactly; ` +
        'cast it to varchar, or to a smaller scale, in the query',
    );
  };
}

function compileDateReader({ type }: Field, sqlType: string) {
  const zone = findZone();
  return (cell: Date & { nanosecondsDelta?: number }): Value => {
    const instant =
      sqlType === 'DateTimeOffset' ? cell.getTime() : instantOfWallTime(cell.getTime(), zone);
    if (type === 'Date') return instant;
    // Despite its name, the remainder is in seconds.
    return timestampOfMillis(instant) + BigInt(Math.round((cell.nanosecondsDelta ?? 0) * 1e9));
  };
}

export interface Bind {
  type: Parameters<Request['addParameter']>[1];
  value: unknown;
  length?: number;
  /** The value's type in T-SQL. */
  sqlType: string;
  /** Whether it travels as text, because the driver's own form would drop digits. */
  needsCast?: boolean;
}

export function bindOf({ field, value }: Parameter): Bind {
  const encoded = <T>(encode: (value: Value) => T) => (value === null ? null : encode(value));
  switch (field.type) {
    case 'Integer':
      return { type: TYPES.BigInt, sqlType: 'bigint', value };
    case 'Boolean':
      return { type: TYPES.Bit, sqlType: 'bit', value };
    case 'Number':
      if (value === null || Number.isFinite(value)) {
        return { type: TYPES.Float, sqlType: 'float', value };
      }
      throw failed(`SQL Server cannot hold the number ${value as number}`, { field: field.name });
    case 'Binary': {
      const bytes = encoded((one) => asBuffer(one as Uint8Array));
      return { type: TYPES.VarBinary, sqlType: 'varbinary(max)', value: bytes };
    }
    case 'BigNumber': {
      const text = encoded((one) => (one as BigNumber).toPlainString());
      return { ...textBind(text), sqlType: decimalType(text ?? '0'), needsCast: true };
    }
    case 'Date':
    case 'Timestamp': {
      const text = encoded(compileTemporalWriter(field, findZone(), false));
      return { ...textBind(text), sqlType: 'datetime2', needsCast: true };
    }
    default:
      return textBind(encoded(String));
  }
}

/** One declared length for all short texts lets the server reuse its plan. */
function textBind(value: string | null): Bind {
  const length = Math.max(value?.length ?? 0, LONGEST_BYTES / 2);
  return { type: TYPES.NVarChar, sqlType: 'nvarchar(max)', value, length };
}

function decimalType(text: string): string {
  const [whole, fraction = ''] = text.replace('-', '').split('.');
  const scale = Math.max(0, Math.min(fraction.length, 38 - whole.length));
  return `decimal(${Math.min(whole.length + scale, 38)},${scale})`;
}
