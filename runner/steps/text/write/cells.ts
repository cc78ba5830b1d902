import { BytesColumn, NULL_START, NumberColumn, type Column } from '../../../rows/column.js';
import { LazyColumn } from '../../../rows/lazy-column.js';
import { compileByteFormatter } from '../../../values/bytes.js';
import type { Charset } from '../../../values/charsets.js';
import { compileFormatter, compileNullTest } from '../../../values/conversion.js';
import { compileJavaText } from '../../../values/java-text.js';
import { fitText, trimText } from '../../../values/text.js';
import type { Field, Value } from '../../../values/types.js';
import type { ByteSink } from './byte-sink.js';

export interface CellStyle {
  separator: string;
  enclosure: string;
  /** Which Strings are enclosed: all, those that hold the separator or enclosure, or none. */
  encloses: 'always' | 'when needed' | 'never';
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
  const write = compileValueWriter(field, nullText, style, sink);
  return (column) => {
    if (column instanceof LazyColumn && (style.isFastDump || keepsText(field, column.formats))) {
      const { bytes, starts, ends } = column.text;
      return (row) =>
        starts[row] === NULL_START ? write(null) : sink.add(bytes, starts[row], ends[row]);
    }
    if (column instanceof NumberColumn) {
      const { numbers, nulls } = column;
      return (row) => (nulls[row] === 1 ? write(null) : write(numbers[row]));
    }
    return (row) => write(column.get(row));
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
  const unpadded = { ...field, padded: false };
  const format = style.isFastDump ? compileJavaText(field.type) : compileFormatter(unpadded);
  const formatBytes = style.isFastDump ? undefined : compileByteFormatter(unpadded);
  const writeText = (value: NonNullable<Value>) => {
    if (!(value instanceof Uint8Array)) sink.addText(format(value) ?? '');
    else if (style.charset.isUtf8) sink.add(value);
    else sink.addText(style.charset.decode(value));
  };
  return (value: Value): void => {
    if (value === null) return sink.addText(nullText);
    if (!formatBytes) return writeText(value);
    sink.reserve(FORMATTED_BYTES);
    const end = formatBytes(value, sink.bytes, sink.length);
    if (end < 0) writeText(value);
    else sink.length = end;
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
  const copy = compileCopying(style, sink);
  return (column: Column): CellWriter => {
    const general: CellWriter = (row) => sink.addText(enclose(shape(column.get(row) as string)));
    if (isShaped) return general;
    if (!(column instanceof BytesColumn)) {
      return (row) => {
        const text = column.get(row) as string | null;
        if (!text || !copy.text(text)) general(row);
      };
    }
    const { bytes, starts, ends } = column;
    return (row) => {
      const isEmpty = starts[row] === NULL_START || starts[row] === ends[row];
      if (isEmpty || !copy.bytes(bytes, starts[row], ends[row])) general(row);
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

/** Copies a String as it is. Each way writes nothing and gives false if it needs a closer look. */
function compileCopying({ separator, enclosure, encloses }: CellStyle, sink: ByteSink) {
  const special = new Uint8Array(256);
  if (enclosure !== '' && encloses !== 'never') special[Buffer.from(enclosure)[0]] = 1;
  if (enclosure !== '' && encloses === 'when needed') special[Buffer.from(separator)[0]] = 1;
  const quote = Buffer.from(encloses === 'always' ? enclosure : '');
  const margin = quote.length;
  const accept = (end: number): true => {
    if (margin > 0) sink.add(quote);
    sink.length = end;
    if (margin > 0) sink.add(quote);
    return true;
  };
  return {
    bytes(source: Buffer, start: number, end: number): boolean {
      sink.reserve(end - start + 2 * margin);
      const { bytes } = sink;
      let to = sink.length + margin;
      let found = 0;
      for (let from = start; from < end; from++) found |= special[(bytes[to++] = source[from])];
      return found === 0 && accept(to);
    },
    text(source: string): boolean {
      const { length } = source;
      sink.reserve(length + 2 * margin);
      const { bytes } = sink;
      const start = sink.length + margin;
      for (let at = 0; at < length; at++) {
        const code = source.charCodeAt(at);
        if (code >= 128 || special[code] === 1) return false;
        bytes[start + at] = code;
      }
      return accept(start + length);
    },
  };
}
