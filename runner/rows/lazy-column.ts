import { locate, type Place } from '../errors.js';
import { compileByteParser } from '../values/bytes.js';
import type { Field, Value } from '../values/types.js';
import { NULL_START, type BytesColumn, type Column, type RowIndices } from './column.js';

type ByteParser = ReturnType<typeof compileByteParser>;

const parsers = new WeakMap<Field, ByteParser>();

function parserOf(formats: Field): ByteParser {
  let parser = parsers.get(formats);
  if (!parser) parsers.set(formats, (parser = compileByteParser(formats)));
  return parser;
}

const sources = new WeakMap<Buffer, (offset: number) => Place>();

/** Says where text was read, so that a value that fails in a later step can name its line. */
export function describeSource(bytes: Buffer, placeOf: (offset: number) => Place): void {
  sources.set(bytes, placeOf);
}

/** Lazy conversion: the text as it was read, parsed only when a step asks for a value. */
export class LazyColumn implements Column {
  readonly text: BytesColumn;
  /** The `lazy` of the column's field. */
  readonly formats: Field;
  readonly length: number;
  readonly #parse: ByteParser;

  constructor(text: BytesColumn, formats: Field) {
    this.text = text;
    this.formats = formats;
    this.length = text.length;
    this.#parse = parserOf(formats);
  }

  get(row: number): Value {
    const { bytes, starts, ends } = this.text;
    if (starts[row] === NULL_START) return null;
    try {
      return this.#parse(bytes, starts[row], ends[row]);
    } catch (error) {
      throw locate(error, sources.get(bytes)?.(starts[row]) ?? {});
    }
  }

  take(rows: RowIndices): LazyColumn {
    return new LazyColumn(this.text.take(rows), this.formats);
  }
}
