import oracledb, { type DbType, type Metadata } from 'oracledb';
import { failed } from '../../errors.js';
import type { BigNumber } from '../../values/big-number.js';
import { findZone, fromLocal, timestampOfMillis } from '../../values/calendar.js';
import { asBuffer } from '../../values/charsets.js';
import type { Field, Value } from '../../values/types.js';
import { LARGE_TEXT } from '../catalog.js';
import type { ResultColumn } from '../dialect.js';
import {
  asGiven,
  compileNumberReader,
  decimalField,
  resultField,
  timestampField,
} from '../result-fields.js';
import type { Traits } from '../target.js';
import { compileTemporalWriter } from '../temporal.js';

type Description = Omit<Metadata<unknown>, 'dbTypeClass'>;

/** A NUMBER as text keeps all its digits, and a large object then needs no trip of its own. */
const FETCHED_AS = new Map<DbType | undefined, DbType>([
  [oracledb.DB_TYPE_NUMBER, oracledb.DB_TYPE_VARCHAR],
  [oracledb.DB_TYPE_RAW, oracledb.DB_TYPE_VARCHAR],
  [oracledb.DB_TYPE_CLOB, oracledb.DB_TYPE_VARCHAR],
  [oracledb.DB_TYPE_NCLOB, oracledb.DB_TYPE_VARCHAR],
  [oracledb.DB_TYPE_JSON, oracledb.DB_TYPE_VARCHAR],
  [oracledb.DB_TYPE_BLOB, oracledb.DB_TYPE_RAW],
]);

export function fetchTypeHandler({ dbType }: Description): { type: DbType } | undefined {
  const type = FETCHED_AS.get(dbType);
  return type && { type };
}

export function resultColumn(description: Description, traits: Traits): ResultColumn {
  const field = fieldOf(description, traits);
  return { field, sqlType: description.dbType!.name, decode: compileReader(field, description) };
}

function fieldOf(description: Description, traits: Traits): Field {
  const { dbType, byteSize = -1, precision = 0, scale = 0 } = description;
  const name = description.dbColumnName ?? description.name;
  switch (dbType) {
    case oracledb.DB_TYPE_NUMBER:
      // A scale of -127 marks a floating number.
      if (scale < 0) return resultField(name, 'BigNumber');
      if (precision !== 38 || scale > 0) return decimalField(name, precision, scale);
      return resultField(name, traits.strictBigNumbers ? 'BigNumber' : 'Integer', 38, 0);
    case oracledb.DB_TYPE_BINARY_FLOAT:
    case oracledb.DB_TYPE_BINARY_DOUBLE:
      return resultField(name, 'Number');
    case oracledb.DB_TYPE_DATE:
    case oracledb.DB_TYPE_TIMESTAMP:
    case oracledb.DB_TYPE_TIMESTAMP_TZ:
    case oracledb.DB_TYPE_TIMESTAMP_LTZ:
      // The driver reports the digits of a fraction of a second as the precision.
      return timestampField(name, precision, traits);
    case oracledb.DB_TYPE_BOOLEAN:
      return resultField(name, 'Boolean');
    case oracledb.DB_TYPE_BLOB:
    case oracledb.DB_TYPE_LONG_RAW:
      return resultField(name, 'Binary');
    case oracledb.DB_TYPE_CLOB:
    case oracledb.DB_TYPE_NCLOB:
      return resultField(name, 'String', LARGE_TEXT);
    default:
      return resultField(name, 'String', byteSize);
  }
}

/** The driver takes a time that has no zone for one in the process's, which the run's may not be. */
function fromWallClock(cell: Date): number {
  const day = { year: cell.getFullYear(), month: cell.getMonth() + 1, day: cell.getDate() };
  const time = { hour: cell.getHours(), minute: cell.getMinutes(), second: cell.getSeconds() };
  return fromLocal({ ...day, ...time }, findZone()) + cell.getMilliseconds();
}

function compileReader(field: Field, { dbType }: Description): ResultColumn['decode'] {
  const hasZone =
    dbType === oracledb.DB_TYPE_TIMESTAMP_TZ || dbType === oracledb.DB_TYPE_TIMESTAMP_LTZ;
  const instantOf = hasZone ? (cell: Date) => cell.getTime() : fromWallClock;
  switch (field.type) {
    case 'String':
      return (cell: unknown) => {
        if (typeof cell === 'string') return cell;
        throw failed('its Oracle type cannot be read; convert it to text in the query');
      };
    case 'Boolean':
    case 'Binary':
      return asGiven;
    case 'Date':
      return instantOf;
    case 'Timestamp':
      return (cell: Date) => timestampOfMillis(instantOf(cell));
    default:
      return compileNumberReader(field);
  }
}

export type Cell = string | number | bigint | Buffer;

/** How a field's values travel. The driver's own numbers and dates would drop digits. */
export interface Bind {
  type: DbType;
  /** The type of a PL/SQL variable for it. */
  variable: string;
  /** The expression that makes the value of a placeholder. */
  sql: (placeholder: string) => string;
  /** For values that are not null. */
  encode: (value: Value) => Cell;
}

export function bindOf(field: Field): Bind {
  const sql = (placeholder: string) => placeholder;
  const number = { type: oracledb.DB_TYPE_NUMBER, variable: 'NUMBER', sql };
  const type = oracledb.DB_TYPE_VARCHAR;
  switch (field.type) {
    case 'Integer':
      return { ...number, encode: (value) => value as number | bigint };
    case 'Number':
      return { ...number, encode: (value) => requireFinite(value as number, field) };
    case 'Boolean':
      return { ...number, encode: Number };
    case 'BigNumber':
      return { ...number, type, sql: (mark) => `TO_NUMBER(${mark})`, encode: withoutDecimalMark };
    case 'Binary': {
      const encode = (value: Value) => asBuffer(value as Uint8Array);
      return { type: oracledb.DB_TYPE_RAW, variable: 'RAW(32767)', sql, encode };
    }
    case 'Date':
    case 'Timestamp':
      return {
        type,
        variable: 'TIMESTAMP',
        sql: (mark) => `TO_TIMESTAMP(${mark}, 'YYYY-MM-DD HH24:MI:SS.FF')`,
        encode: compileTemporalWriter(field, findZone(), false),
      };
    default:
      return { type, variable: 'VARCHAR2(32767)', sql, encode: String };
  }
}

function requireFinite(value: number, { name }: Field): number {
  if (Number.isFinite(value)) return value;
  throw failed(`Oracle cannot hold the number ${value}`, { field: name });
}

/** The mark would depend on the session's territory. */
function withoutDecimalMark(value: Value): string {
  const number = value as BigNumber;
  return `${number.unscaledValue()}E${-number.scale()}`;
}
