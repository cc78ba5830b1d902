import { create, fromBinary, toBinary } from '@bufbuild/protobuf';
import {
  BatchSchema,
  ColumnSchema,
  LayoutSchema,
  LazyTextSchema,
  type Column as ColumnMessage,
  type LazyText,
} from '../../proto/generated/samovar/v1/rows_pb.js';
import type { Field } from '../values/types.js';
import { Batch } from './batch.js';
import { decoding, ensure } from './codec-buffers.js';
import { decodeField, encodeField } from './codec-fields.js';
import { decodeNumbers, encodeNumbers } from './codec-numbers.js';
import { delimited, join, type Pieces } from './codec-pieces.js';
import { decodeSpans, encodeSpans } from './codec-spans.js';
import { decodeValues, encodeValues } from './codec-values.js';
import {
  BytesColumn,
  ConstantColumn,
  NumberColumn,
  UnreadableColumn,
  ValueColumn,
  valuesOf,
  type Column,
} from './column.js';
import { Layout } from './layout.js';
import { LazyColumn } from './lazy-column.js';

/** Constant columns take no room, so a few bytes could otherwise claim billions of rows. */
const MOST_ROWS = 2 ** 26;

type Kind = ColumnMessage['kind'];

export function encodeLayout(layout: Layout): Uint8Array {
  return toBinary(LayoutSchema, create(LayoutSchema, { fields: layout.fields.map(encodeField) }));
}

export function decodeLayout(bytes: Uint8Array): Layout {
  return decoding('a row layout', () => {
    return new Layout(fromBinary(LayoutSchema, bytes).fields.map(decodeField));
  });
}

export function encodeBatch(batch: Batch): Uint8Array {
  return join(piecesOfBatch(batch));
}

/** The layout is left out. Text and numbers are copied as they are held, with no decoding. */
export function piecesOfBatch({ layout, columns, length }: Batch): Pieces {
  const encoded = layout.fields.flatMap((field, i) =>
    delimited(BatchSchema.field.columns, encodeColumn(columns[i], field)),
  );
  return [toBinary(BatchSchema, create(BatchSchema, { rows: length })), ...encoded];
}

/** Trusts nothing in the bytes. The batch points into them, so they must not change afterwards. */
export function decodeBatch(bytes: Uint8Array, layout: Layout): Batch {
  return decoding('a batch of rows', () => {
    const { rows, columns } = fromBinary(BatchSchema, bytes);
    ensure(rows <= MOST_ROWS, `it has more rows than the limit of ${MOST_ROWS}`);
    ensure(columns.length === layout.size, 'its columns do not match its layout');
    const decoded = columns.map(({ kind }, i) => decodeColumn(kind, layout.fields[i], rows));
    return new Batch(layout, decoded, rows);
  });
}

function encodeColumn(column: Column, field: Field): Pieces {
  const { strings, numbers, lazy } = ColumnSchema.field;
  if (column instanceof BytesColumn) return delimited(strings, encodeSpans(column));
  if (column instanceof NumberColumn) return delimited(numbers, encodeNumbers(column));
  if (column instanceof LazyColumn) return delimited(lazy, encodeLazy(column, field));
  return [toBinary(ColumnSchema, create(ColumnSchema, { kind: kindOfValues(column) }))];
}

function kindOfValues(column: Column): Kind {
  if (column instanceof UnreadableColumn) return { case: 'unreadable', value: column.reason };
  if (column instanceof ConstantColumn) {
    return { case: 'constant', value: encodeValues([column.value]) };
  }
  const values = column instanceof ValueColumn ? column.values : valuesOf(column);
  return { case: 'values', value: encodeValues(values) };
}

function decodeColumn(kind: Kind, field: Field, rows: number): Column {
  switch (kind.case) {
    case 'strings':
      return decodeSpans(kind.value, rows);
    case 'numbers':
      return decodeNumbers(kind.value, rows);
    case 'lazy':
      return decodeLazy(kind.value, field, rows);
    case 'unreadable':
      return new UnreadableColumn(kind.value, rows);
    case 'constant':
      return new ConstantColumn(decodeValues(kind.value, 1)[0], rows);
    case 'values':
      return new ValueColumn(decodeValues(kind.value, rows));
    default:
      throw new Error('a column is of an unknown kind');
  }
}

function encodeLazy({ text, formats }: LazyColumn, field: Field): Pieces {
  const own = { formats: formats === field.lazy ? undefined : encodeField(formats) };
  return [
    ...delimited(LazyTextSchema.field.text, encodeSpans(text)),
    toBinary(LazyTextSchema, create(LazyTextSchema, own)),
  ];
}

function decodeLazy(message: LazyText, field: Field, rows: number): LazyColumn {
  const formats = message.formats ? decodeField(message.formats) : field.lazy;
  ensure(message.text !== undefined && formats !== undefined, 'a lazy column is incomplete');
  return new LazyColumn(decodeSpans(message.text, rows), formats);
}
