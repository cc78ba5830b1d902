import { failed, locate } from '../errors.js';
import { parseBigNumber } from './big-number.js';
import { fromLocal, timestampOfMillis } from './calendar.js';
import { findCharset } from './charsets.js';
import { isYes, valueDefaults } from './defaults.js';
import { dateMaskOf, numberMaskOf, timestampMaskOf } from './field-masks.js';
import { fitText, quote, trimText } from './text.js';
import type { Field, Value, ValueByType, ValueType } from './types.js';
import { findZone } from './zones.js';

type Writers = {
  [Type in ValueType]: (field: Field) => (value: ValueByType[Type]) => string | null;
};
type Write = (value: Value) => string | null;
type Read = (text: string) => Value;

/**
 * Kettle finds fault with a mask only when a value needs it, and files depend on that: a field
 * often keeps a mask from a type that it had before.
 */
function deferFailure<Input, Output>(field: Field, compile: () => (input: Input) => Output) {
  try {
    return compile();
  } catch (error) {
    return (): Output => {
      throw locate(error, { field: field.name });
    };
  }
}

const WRITERS: Writers = {
  None: () => String,
  String:
    ({ trim = 'none' }) =>
    (text) =>
      trimText(text, trim),
  Number: (field) => numberMaskOf(field).formatNumber,
  Integer: (field) => numberMaskOf(field).formatInteger,
  BigNumber: (field) => numberMaskOf(field).formatBigNumber,
  Date: (field) => dateMaskOf(field).format,
  Timestamp: (field) => timestampMaskOf(field).format,
  Boolean({ length }) {
    const [yes, no] = length >= 3 ? ['true', 'false'] : ['Y', 'N'];
    return (value) => (value ? yes : no);
  },
  Binary(field) {
    const { decode } = findCharset(field.encoding);
    const empty = valueDefaults().emptyDiffersFromNull ? '' : null;
    return (bytes) => (bytes.length === 0 ? empty : decode(bytes));
  },
};

/** Kettle's `getString`. */
export function compileFormatter(field: Field): (value: Value) => string | null {
  const { type, length, trim = 'none' } = field;
  const padded = field.padded && length > 0 && type !== 'Timestamp';
  if (type === 'String' && trim === 'none' && !padded) return (value) => value as string | null;
  const write = deferFailure(field, () => WRITERS[type](field) as Write);
  if (padded) return (value) => fitText((value === null ? null : write(value)) ?? '', length);
  return (value) => (value === null ? null : write(value));
}

const JDBC_TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?) (\d+):(\d+):(\d+)(?:\.(\d{1,9}))?$/;

/** JDBC's own form is always taken, in the default zone, before the mask is tried. */
function compileTimestampReader(field: Field) {
  const zone = findZone();
  const masked = deferFailure(field, () => timestampMaskOf(field).parse);
  return (text: string): bigint | undefined => {
    const match = JDBC_TIMESTAMP.exec(text.trim());
    if (!match) return masked(text);
    const [, year, month, day, hour, minute, second] = match.map(Number);
    if (month < 1 || month > 12 || day < 1 || day > 31) return masked(text);
    const instant = fromLocal({ year, month, day, hour, minute, second }, zone);
    return timestampOfMillis(instant) + BigInt((match[7] ?? '').padEnd(9, '0'));
  };
}

function compileMaskedReader(field: Field): (text: string) => Value | undefined {
  if (field.type === 'Timestamp') return compileTimestampReader(field);
  if (field.type === 'Date') return dateMaskOf(field).parse;
  const mask = numberMaskOf({ ...field, type: 'String' });
  if (field.type === 'Integer') return mask.parseInteger;
  if (field.type === 'Number') return mask.parseNumber;
  return (text) => mask.parseBigNumber(text) ?? parseBigNumber(text);
}

function unreadable(text: string, { name, type, mask }: Field) {
  const used = mask || (type === 'Date' || type === 'Timestamp' ? valueDefaults().masks[type] : '');
  const how = used ? `with the mask ${quote(used)}` : 'without a mask';
  return failed(`cannot convert ${quote(text)} to ${type} ${how}`, { field: name });
}

function compileReader(field: Field): Read {
  const { type, trim = 'none' } = field;
  if (type === 'Binary') return deferFailure(field, () => findCharset(field.encoding).encode);
  if (type === 'String' || type === 'None') return (text) => trimText(text, trim);
  const parse = type === 'Boolean' ? isYes : deferFailure(field, () => compileMaskedReader(field));
  return (padded) => {
    const text = trimText(padded, trim);
    if (text === '') return null;
    const value = parse(text);
    if (value === undefined) throw unreadable(text, field);
    return value;
  };
}

/** Like `compileParser`, but empty text stays an empty String or Binary. */
export function compileTextConversion(field: Field): (text: string | null) => Value {
  const read = compileReader(field);
  return (text) => (text === null ? null : read(text));
}

/**
 * Reads text as the field's type, with its mask, symbols and trim. Empty text is null, unless it is
 * a String and KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL is set.
 */
export function compileParser(field: Field): (text: string | null) => Value {
  const read = compileReader(field);
  const empty = field.type === 'String' && valueDefaults().emptyDiffersFromNull ? '' : null;
  return (text) => {
    if (text === null) return null;
    return text === '' ? empty : read(text);
  };
}
