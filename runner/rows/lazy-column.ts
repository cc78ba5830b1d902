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
    return starts[row] === NULL_START ? null : this.#parse(bytes, starts[row], ends[row]);
  }

  take(rows: RowIndices): LazyColumn {
    return new LazyColumn(this.text.take(rows), this.formats);
  }
}
