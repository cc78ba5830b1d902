import {
  findZone,
  millisOfTimestamp,
  timestampOfMillis,
  type Zone,
} from '../../values/calendar.js';
import { asBuffer } from '../../values/charsets.js';
import type { BigNumber } from '../../values/big-number.js';
import { UNLIMITED } from '../../values/text.js';
import type { Field, Value, ValueType } from '../../values/types.js';
import type { ResultColumn } from '../dialect.js';
import {
  asGiven,
  compileNumberReader,
  decimalField,
  integerField,
  resultField,
  timestampField,
} from '../result-fields.js';
import type { Target, Traits } from '../target.js';
import { compileTemporalReader, compileTemporalWriter } from '../temporal.js';

export const OID = {
  ...{ bool: 16, bytea: 17, int8: 20, int2: 21, int4: 23, text: 25, oid: 26, float4: 700 },
  ...{ float8: 701, money: 790, bpchar: 1042, varchar: 1043, date: 1082, time: 1083 },
  ...{ timestamp: 1114, timestamptz: 1184, timetz: 1266, bit: 1560, numeric: 1700 },
};

/** The instants, in milliseconds, that JDBC gives for `infinity` and `-infinity`. */
const INFINITIES = new Map([
  ['infinity', 9223372036825200000],
  ['-infinity', -9223372036832400000],
]);

export interface ColumnDescription {
  name: string;
  dataTypeID: number;
  dataTypeModifier: number;
}

export function resultColumn(description: ColumnDescription, traits: Traits): ResultColumn {
  const field = fieldOf(description, traits);
  const sqlType = description.dataTypeID;
  return { field, sqlType, decode: sqlType === OID.money ? readMoney : compileReader(field) };
}

function fieldOf(description: ColumnDescription, traits: Traits): Field {
  const { name, dataTypeID, dataTypeModifier: modifier } = description;
  switch (dataTypeID) {
    case OID.int2:
      return integerField(name, 'small');
    case OID.int4:
      return integerField(name, 'regular');
    case OID.int8:
    case OID.oid:
      return integerField(name, 'big');
    case OID.float4:
      return resultField(name, 'Number', 8, 8);
    case OID.float8:
    case OID.money:
      return resultField(name, 'Number');
    case OID.numeric:
      return decimalField(name, (modifier - 4) >> 16, (modifier - 4) & 0xffff);
    case OID.bool:
      return resultField(name, 'Boolean');
    case OID.bit:
      return resultField(name, modifier > 1 ? 'String' : 'Boolean');
    case OID.bytea:
      return resultField(name, 'Binary');
    case OID.date:
    case OID.time:
    case OID.timetz:
      return resultField(name, 'Date');
    case OID.timestamp:
    case OID.timestamptz:
      return timestampField(name, modifier < 0 ? 6 : modifier, traits);
    case OID.text:
    case OID.bpchar:
    case OID.varchar:
      return resultField(name, 'String', modifier < 0 ? UNLIMITED : modifier - 4);
    default:
      return resultField(name, 'String', -1, 0);
  }
}

function compileReader(field: Field): (text: string) => Value {
  switch (field.type) {
    case 'String':
      return asGiven;
    case 'Boolean':
      return (text) => text === 't' || text === '1';
    case 'Binary':
      return readBytes;
    case 'Date':
    case 'Timestamp': {
      const read = compileTemporalReader(field, findZone());
      return (text) => {
        const end = text.length < 10 ? INFINITIES.get(text) : undefined;
        if (end === undefined) return read(text);
        return field.type === 'Date' ? end : timestampOfMillis(end);
      };
    }
    default:
      return compileNumberReader(field);
  }
}

function readMoney(text: string): number {
  return Number(text.replace(/[^\d.]/g, '')) * (/[-(]/.test(text) ? -1 : 1);
}

function readBytes(text: string): Buffer {
  if (text.startsWith('\\x')) return Buffer.from(text.slice(2), 'hex');
  const unescape = (_: string, code: string) =>
    code === '\\' ? code : String.fromCharCode(parseInt(code, 8));
  return Buffer.from(text.replace(/\\(\\|\d{3})/g, unescape), 'latin1');
}

const PARAMETER_TYPES: Partial<Record<ValueType, string>> = {
  String: 'varchar',
  Integer: 'int8',
  Number: 'float8',
  BigNumber: 'numeric',
  Boolean: 'bool',
  Binary: 'bytea',
};

/** The type that JDBC declares for a value. Undefined where it lets the server work one out. */
export function parameterType({ type }: Field, { options }: Target): string | undefined {
  const isUnspecified = type === 'String' && options.get('stringtype') === 'unspecified';
  return isUnspecified ? undefined : PARAMETER_TYPES[type];
}

/** A Date is stored as the clocks of its own zone show it. A Timestamp's zone does not count. */
export function writingZone({ type, dateTimeZone }: Field): Zone {
  return findZone(type === 'Date' ? dateTimeZone : undefined);
}

/** PostgreSQL's text for a value that is not null. */
export function compileText(field: Field): (value: Value) => string {
  switch (field.type) {
    case 'BigNumber':
      return (value) => (value as BigNumber).toPlainString();
    case 'Binary':
      return (value) => `\\x${asBuffer(value as Uint8Array).toString('hex')}`;
    case 'Date':
    case 'Timestamp': {
      const write = compileTemporalWriter(field, writingZone(field), true);
      return (value) => {
        const millis = typeof value === 'bigint' ? millisOfTimestamp(value) : (value as number);
        if (Math.abs(millis) < 9e18) return write(value);
        return millis < 0 ? '-infinity' : 'infinity';
      };
    }
    default:
      return String;
  }
}
