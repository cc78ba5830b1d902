import { compileDateReader, compileDateWriter } from './bytes/dates.js';
import {
  compileNumberReader,
  compileNumberWriter,
  type ByteReader,
  type ByteWriter,
} from './bytes/numbers.js';
import { compileParser } from './conversion.js';
import { dateMaskOf, numberMaskOf } from './field-masks.js';
import type { Field, Value } from './types.js';

export type ByteParser = (bytes: Buffer, start: number, end: number) => Value;

/** A malformed mask has no fast path. The general path reports it, if a value needs it. */
function unlessMalformed<T>(compile: () => T): T | undefined {
  try {
    return compile();
  } catch {
    return undefined;
  }
}

function compileFastReader(field: Field) {
  if (field.type === 'Date') return compileDateReader(dateMaskOf(field));
  if (field.type !== 'Integer' && field.type !== 'Number') return undefined;
  return compileNumberReader(numberMaskOf({ ...field, type: 'String' }).pattern);
}

function compileFastWriter(field: Field) {
  if (field.padded && field.length > 0) return undefined;
  if (field.type === 'Date') return compileDateWriter(dateMaskOf(field));
  if (field.type !== 'Integer' && field.type !== 'Number') return undefined;
  return compileNumberWriter(numberMaskOf(field).pattern);
}

/** `compileParser` for UTF-8 bytes. Common numbers and dates are read without making a string. */
export function compileByteParser(field: Field): ByteParser {
  const parse = compileParser(field);
  const general: ByteParser = (bytes, start, end) =>
    parse(start === end ? '' : bytes.toString('utf8', start, end));
  const read = unlessMalformed(() => compileFastReader(field))?.one;
  if (!read) return general;
  const isInteger = field.type === 'Integer';
  return (bytes, start, end) => {
    const value = read(bytes, start, end);
    if (Number.isNaN(value)) return general(bytes, start, end);
    return isInteger ? Math.trunc(value) + 0 : value;
  };
}

/** Reads a whole column of common numbers or dates, and leaves NaN for `compileByteParser`. */
export function compileColumnParser(field: Field): ByteReader['all'] {
  const read = unlessMalformed(() => compileFastReader(field))?.all;
  if (!read) return (_bytes, _starts, _ends, into) => into.fill(NaN);
  if (field.type !== 'Integer') return read;
  return (bytes, starts, ends, into) => {
    read(bytes, starts, ends, into);
    truncate(into);
  };
}

function truncate(numbers: Float64Array): void {
  for (let row = 0; row < numbers.length; row++) numbers[row] = Math.trunc(numbers[row]) + 0;
}

/**
 * `compileFormatter` straight into a buffer, for the common masks. It touches at most 64 bytes, all
 * ASCII, and returns the new offset, or -1 for a value that needs `compileFormatter`.
 */
export function compileByteFormatter(field: Field): ByteWriter | undefined {
  return unlessMalformed(() => compileFastWriter(field));
}
