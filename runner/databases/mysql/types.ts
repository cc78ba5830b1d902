import { failed } from '../../errors.js';
import type { BigNumber } from '../../values/big-number.js';
import { findZone, type Zone } from '../../values/calendar.js';
import { asBuffer } from '../../values/charsets.js';
import { doubleToString } from '../../values/digits.js';
import { UNLIMITED } from '../../values/text.js';
import type { Field, Value } from '../../values/types.js';
import type { ResultColumn } from '../dialect.js';
import { isOptionOn } from '../driver-options.js';
import {
  asGiven,
  compileNumberReader,
  decimalField,
  integerField,
  resultField,
  timestampField,
} from '../result-fields.js';
import { quotePlainly } from '../sql-text.js';
import type { Target } from '../target.js';
import { compileTemporalReader, compileTemporalWriter } from '../temporal.js';

export const TYPE = {
  ...{ tiny: 1, short: 2, long: 3, float: 4, double: 5, null: 6, timestamp: 7, longlong: 8 },
  ...{ int24: 9, date: 10, time: 11, datetime: 12, year: 13, bit: 16, json: 245, decimal: 246 },
};
const UNSIGNED = 32;
const BINARY_CHARSET = 63;
const UTF8MB4_BYTES = 4;

export interface ColumnDefinition {
  name: string;
  columnType: number;
  columnLength: number;
  characterSet: number;
  encoding: string;
  flags: number;
  decimals: number;
}

const KEY_FIELD = integerField('key', 'big');
export const GENERATED_KEY: ResultColumn = {
  field: KEY_FIELD,
  sqlType: TYPE.longlong,
  decode: compileNumberReader(KEY_FIELD),
};

export function resultColumn(definition: ColumnDefinition, target: Target): ResultColumn {
  const field = fieldOf(definition, target);
  return { field, sqlType: definition.columnType, decode: compileReader(field, target) };
}

function fieldOf(definition: ColumnDefinition, { options, traits }: Target): Field {
  const { name, columnType, columnLength: width, decimals } = definition;
  const isUnsigned = (definition.flags & UNSIGNED) !== 0;
  switch (columnType) {
    case TYPE.tiny: {
      const isFlag = width === 1 && isOptionOn(options, 'tinyint1isbit', true);
      return isFlag ? resultField(name, 'Boolean') : integerField(name, 'tiny');
    }
    case TYPE.short:
      return integerField(name, 'small');
    case TYPE.int24:
    case TYPE.long:
      return integerField(name, 'regular');
    case TYPE.longlong:
      return isUnsigned ? resultField(name, 'BigNumber', 16, 0) : integerField(name, 'big');
    case TYPE.decimal:
      return decimalField(name, width - Number(!isUnsigned) - Math.sign(decimals), decimals);
    case TYPE.float:
    case TYPE.double:
      // With no declared scale, the server reports 31 or more.
      if (decimals >= Math.min(width, 31)) return resultField(name, 'Number');
      return resultField(name, width > 15 ? 'BigNumber' : 'Number', width, decimals || -1);
    case TYPE.bit:
      return resultField(name, width === 1 ? 'Boolean' : 'Binary');
    case TYPE.year:
      if (!isOptionOn(options, 'yearisdatetype', true)) return integerField(name, 'small');
      return resultField(name, 'Date');
    case TYPE.date:
    case TYPE.time:
      return resultField(name, 'Date');
    case TYPE.timestamp:
    case TYPE.datetime:
      return timestampField(name, decimals > 6 ? 0 : decimals, traits);
    case TYPE.null:
    case TYPE.json:
      return resultField(name, 'String', columnType === TYPE.json ? UNLIMITED : -1);
    default:
      if (definition.characterSet === BINARY_CHARSET) return resultField(name, 'Binary');
      return resultField(name, 'String', Math.floor(width / UTF8MB4_BYTES));
  }
}

function compileReader(field: Field, target: Target): ResultColumn['decode'] {
  switch (field.type) {
    case 'String':
      return asGiven;
    case 'Binary':
      // The driver's buffer is a view of a whole network chunk.
      return (cell: Buffer | string) => Buffer.from(cell);
    case 'Boolean':
      return (cell: number | Buffer) => (typeof cell === 'number' ? cell : cell[0]) !== 0;
    case 'Date':
    case 'Timestamp':
      return compileDateReader(field, target);
    default:
      return compileNumberReader(field);
  }
}

function compileDateReader(field: Field, target: Target): (cell: string | number) => Value {
  const read = compileTemporalReader(field, zoneOf(target));
  const onZero = target.options.get('zerodatetimebehavior')?.toLowerCase().replaceAll('_', '');
  return (cell) => {
    const text = typeof cell === 'number' ? `${String(cell).padStart(4, '0')}-01-01` : cell;
    if (!text.startsWith('0000-00-00')) return read(text);
    if (onZero === 'converttonull') return null;
    if (onZero === 'round') return read('0001-01-01');
    throw failed(`${text} is not a date; zeroDateTimeBehavior=convertToNull reads it as null`);
  };
}

/** The zone of the server's wall-clock values. */
function zoneOf({ options }: Target): Zone {
  const id = options.get('servertimezone') ?? options.get('connectiontimezone') ?? '';
  return findZone(/^(local|server)$/i.test(id) ? '' : decodeURIComponent(id));
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\0': '\\0', "'": "''" };

function quoteForBackslashes(text: string): string {
  // Most texts need nothing, and testing costs far less than replacing.
  return `'${/[\\\0']/.test(text) ? text.replace(/[\\\0']/g, (raw) => ESCAPES[raw]) : text}'`;
}

/** Writes values as SQL, as the JDBC driver does. */
export function compileLiteral(
  field: Field,
  target: Target,
  backslashEscapes: boolean,
): (value: Value) => string {
  const write = compileWriter(field, target, backslashEscapes);
  return (value) => (value === null ? 'NULL' : write(value));
}

function compileWriter(field: Field, target: Target, escapes: boolean): (value: Value) => string {
  switch (field.type) {
    case 'String':
      if (!escapes) return (value) => quotePlainly(value as string);
      return (value) => quoteForBackslashes(value as string);
    case 'Number':
      return (value) => {
        if (Number.isFinite(value)) return doubleToString(value as number);
        throw failed(`MySQL cannot hold the number ${value as number}`, { field: field.name });
      };
    case 'BigNumber':
      return (value) => (value as BigNumber).toPlainString();
    case 'Boolean':
      return (value) => (value ? '1' : '0');
    case 'Binary':
      return (value) => `X'${asBuffer(value as Uint8Array).toString('hex')}'`;
    case 'Date':
    case 'Timestamp': {
      const write = compileTemporalWriter(field, zoneOf(target), false);
      return (value) => `'${write(value)}'`;
    }
    default:
      return String;
  }
}
