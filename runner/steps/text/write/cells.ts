import { BytesColumn, NULL_START, NumberColumn, type Column } from '../../../rows/column.js';
import { LazyColumn } from '../../../rows/lazy-column.js';
import { compileByteFormatter } from '../../../values/bytes.js';
import { viewOf } from '../../../values/bytes/words.js';
import type { Charset } from '../../../values/charsets.js';
import { compileFormatter, compileNullTest } from '../../../values/conversion.js';
import { compileJavaText } from '../../../values/java-text.js';
import { fitText, trimText } from '../../../values/text.js';
import type { Field, Value } from '../../../values/types.js';
import type { ByteSink } from '../../../values/bytes/byte-sink.js';
import { TextCopier, type Enclosing } from './text-copier.js';

export interface CellStyle extends Enclosing {
  /** Values are written as Java prints them, with no masks. */
  isFastDump: boolean;
  charset: Charset;
}

export type CellWriter = (row: number) => void;
/** Picks, for each batch, the quickest way to write the column that it holds. */
export type ColumnWriter = (column: Column) => CellWriter;

const FORMATTED_BYTES = 64;

export function compileColumnWriter(
  field: Field,
  nullText: string,
  style: CellStyle,
  sink: ByteSink,
): ColumnWriter {
  if (field.type === 'String') return compileStringWriter(field, nullText, style, sink);
  const unpadded = { ...field, padded: false };
  const write = compileValueWriter(unpadded, nullText, style, sink);
  const writeNumber = compileNumberWriter(unpadded, style, sink);
  return (column) => {
    if (column instanceof LazyColumn && (style.isFastDump || keepsText(field, column.formats))) {
      const { bytes, starts, ends } = column.text;
      return (row) =>
        starts[row] === NULL_START ? write(null) : sink.add(bytes, starts[row], ends[row]);
    }
    if (column instanceof NumberColumn) {
      const { numbers, nulls } = column;
      return (row) => {
        if (nulls[row] === 1 || !writeNumber(numbers[row])) write(column.get(row));
      };
    }
    return (row) => {
      const value = column.get(row);
      if (typeof value !== 'number' || !writeNumber(value)) write(value);
    };
  };
}

/** Whether Kettle finds a lazy field's formats unchanged, and so writes its original text. */
function keepsText(field: Field, read: Field): boolean {
  if ((field.trim ?? 'none') !== 'none' || field.type === 'Integer') return false;
  if (field.type === 'Boolean' || field.type === 'Binary') return true;
  if (field.mask !== read.mask) return false;
  if (field.type === 'Date' || field.type === 'Timestamp') return true;
  const symbols = ['groupingSymbol', 'decimalSymbol', 'currencySymbol'] as const;
  const isSpelledOut = Boolean(field.mask && field.groupingSymbol);
  const isSameSize = field.length === read.length && field.precision === read.precision;
  return isSpelledOut && isSameSize && symbols.every((symbol) => field[symbol] === read[symbol]);
}

function compileValueWriter(field: Field, nullText: string, style: CellStyle, sink: ByteSink) {
  const format = style.isFastDump ? compileJavaText(field.type) : compileFormatter(field);
  return (value: Value): void => {
    if (value === null) sink.addText(nullText);
    else if (!(value instanceof Uint8Array)) sink.addText(format(value) ?? '');
    else if (style.charset.isUtf8) sink.add(value);
    else sink.addText(style.charset.decode(value));
  };
}

/** It writes nothing and gives false for a value or a mask that needs the general path. */
function compileNumberWriter(field: Field, style: CellStyle, sink: ByteSink) {
  const format = style.isFastDump ? undefined : compileByteFormatter(field);
  if (!format) return () => false;
  return (value: number): boolean => {
    sink.reserve(FORMATTED_BYTES);
    const end = format(value, sink.view, sink.length);
    if (end >= 0) sink.length = end;
    return end >= 0;
  };
}

function compileStringWriter(field: Field, nullText: string, style: CellStyle, sink: ByteSink) {
  const { length, trim = 'none', padded } = field;
  const isNull = compileNullTest(field);
  const enclose = compileEnclosing(style);
  const isShaped = !style.isFastDump && (length >= 0 || trim !== 'none');
  const shape = (value: string | null): string => {
    if (nullText !== '' && isNull(value)) return nullText;
    if (!isShaped || (value === null && !padded)) return value ?? '';
    const trimmed = trimText(value ?? '', trim);
    return length >= 0 ? fitText(trimmed, length) : trimmed;
  };
  const copier = new TextCopier(style, sink);
  return (column: Column): CellWriter => {
    const general: CellWriter = (row) => sink.addText(enclose(shape(column.get(row) as string)));
    if (isShaped) return general;
    if (!(column instanceof BytesColumn)) {
      return (row) => {
        const text = column.get(row) as string | null;
        if (!text || !copier.copyText(text)) general(row);
      };
    }
    const { bytes, starts, ends } = column;
    const source = viewOf(bytes);
    const lastWord = bytes.length - 4;
    return (row) => {
      const start = starts[row];
      const end = ends[row];
      if (start === NULL_START || start === end) {
        if (nullText !== '') general(row);
      } else if (end > lastWord || !copier.copyBytes(source, start, end)) {
        general(row);
      }
    };
  };
}

export function holdsSpecials(text: string, { separator, enclosure }: CellStyle): boolean {
  return (
    (separator !== '' && text.includes(separator)) || (enclosure !== '' && text.includes(enclosure))
  );
}

function compileEnclosing(style: CellStyle): (text: string) => string {
  const { enclosure, encloses } = style;
  if (enclosure === '' || encloses === 'never') return (text) => text;
  return (text) => {
    if (text === '' || (encloses === 'when needed' && !holdsSpecials(text, style))) return text;
    return enclosure + text.replaceAll(enclosure, () => enclosure + enclosure) + enclosure;
  };
}
