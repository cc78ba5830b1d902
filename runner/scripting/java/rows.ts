import { Layout } from '../../rows/layout.js';
import { createDefaultField } from '../../values/defaults.js';
import { parseValueType, typeCode } from '../../values/type-names.js';
import type { ValueType } from '../../values/types.js';
import type { JavaRow } from './cells.js';
import { constructible, type JavaClasses } from './class.js';
import { List } from './lists.js';
import { TypedGetters, ValueMeta } from './value-meta.js';
import { checkedIndex, intOf, optionalString, spread, stringOf } from './values.js';

export class RowMeta extends TypedGetters {
  readonly #values: ValueMeta[];

  constructor(layout = Layout.EMPTY) {
    super();
    this.#values = layout.fields.map((field) => new ValueMeta({ ...field, lazy: undefined }));
  }

  get layout(): Layout {
    return new Layout(this.#values.map((value) => value.field));
  }

  /** Takes a row and a position, or a row, a name and what to give if there is no such field. */
  read(type: ValueType, [row, field, fallback = null]: unknown[]): unknown {
    const index = typeof field === 'string' ? this.indexOfValue(field) : intOf(field);
    if (typeof field === 'string' && index < 0) return fallback;
    return this.#values[checkedIndex(index, this.size())].read(type, [(row as JavaRow)[index]]);
  }

  size(): number {
    return this.#values.length;
  }

  isEmpty(): boolean {
    return this.size() === 0;
  }

  indexOfValue(name: unknown): number {
    const wanted = optionalString(name)?.toLowerCase();
    return this.#values.findIndex((value) => value.getName().toLowerCase() === wanted);
  }

  getValueMeta(index: unknown): ValueMeta | null {
    return this.#values[intOf(index)] ?? null;
  }

  searchValueMeta(name: unknown): ValueMeta | null {
    return this.getValueMeta(this.indexOfValue(name));
  }

  getValueMetaList(): List {
    return new List(this.#values);
  }

  getFieldNames(): string[] {
    return this.layout.names;
  }

  isNull(row: JavaRow, index: unknown): boolean {
    return this.#values[checkedIndex(index, this.size())].isNull(row[intOf(index)]);
  }

  addValueMeta(value: ValueMeta): void {
    value.field = this.layout.append([value.field]).fields[this.size()];
    this.#values.push(value);
  }

  addRowMeta(other: RowMeta): void {
    for (const value of other.#values) this.addValueMeta(value.clone());
  }

  removeValueMeta(field: unknown): void {
    const index = typeof field === 'string' ? this.indexOfValue(field) : field;
    this.#values.splice(checkedIndex(index, this.size()), 1);
  }

  cloneRow(row: JavaRow): JavaRow {
    return [...row];
  }

  clone(): RowMeta {
    return new RowMeta(this.layout);
  }

  override toString(): string {
    return this.#values.map((value) => `[${value.toString()}]`).join(', ');
  }
}

export class RowMetaAndData extends TypedGetters {
  readonly #meta: RowMeta;
  readonly #row: JavaRow;

  constructor(meta = new RowMeta(), ...values: unknown[]) {
    super();
    this.#meta = meta;
    this.#row = spread(values);
  }

  /** Takes a name or a position, and what to give for a null. */
  read(type: ValueType, [field, fallback = null]: unknown[]): unknown {
    const index = typeof field === 'string' ? this.#meta.layout.require(field) : field;
    return this.#meta.read(type, [this.#row, index]) ?? fallback;
  }

  addValue(...args: unknown[]): void {
    this.#row[this.#meta.size()] = args.at(-1);
    this.#meta.addValueMeta(
      args[0] instanceof ValueMeta ? args[0] : createValueMeta(args[0], args[1]),
    );
  }

  getRowMeta(): RowMeta {
    return this.#meta;
  }

  getData(): JavaRow {
    return this.#row;
  }

  size(): number {
    return this.#meta.size();
  }
}

/** Kettle leaves this much room at the end of a row, and scripts count on it. */
const SPARE_CELLS = 10;

export function resizedCopy(row: JavaRow | null, size: unknown): JavaRow {
  const copy = new Array<unknown>(intOf(size) + SPARE_CELLS);
  for (let i = 0; i < copy.length; i++) copy[i] = row?.[i] ?? null;
  return copy;
}

export function resizeArray(row: JavaRow | null, size: unknown): JavaRow {
  return row !== null && row.length >= intOf(size) ? row : resizedCopy(row, size);
}

function createValueMeta(
  name: unknown = '',
  code: unknown = 0,
  length: unknown = -1,
  precision: unknown = -1,
): ValueMeta {
  const type = parseValueType(stringOf(code));
  const formats = { length: intOf(length), precision: intOf(precision) };
  return new ValueMeta(createDefaultField(stringOf(name), type, formats));
}

const TYPES = [
  'Number',
  'String',
  'Date',
  'Boolean',
  'Integer',
  'BigNumber',
  'Binary',
  'Timestamp',
] as const;
const TYPE_CODES = Object.fromEntries(
  TYPES.map((type) => [`TYPE_${type.toUpperCase()}`, typeCode(type)]),
);
const ROW = 'org.pentaho.di.core.row';

export const rowClasses: JavaClasses = {
  ...Object.fromEntries(
    TYPES.map((type) => [
      `${ROW}.value.ValueMeta${type}`,
      {
        type: ValueMeta,
        create: (name: unknown, ...sizes: unknown[]) => createValueMeta(name, type, ...sizes),
      },
    ]),
  ),
  [`${ROW}.value.ValueMetaFactory`]: { statics: { createValueMeta } },
  [`${ROW}.ValueMetaInterface`]: { type: ValueMeta, statics: TYPE_CODES },
  [`${ROW}.ValueMeta`]: { type: ValueMeta, statics: TYPE_CODES, create: createValueMeta },
  [`${ROW}.RowMetaInterface`]: { type: RowMeta },
  [`${ROW}.RowMeta`]: constructible(RowMeta),
  [`${ROW}.RowDataUtil`]: {
    statics: {
      resizeArray,
      createResizedCopy: resizedCopy,
      allocateRowData: (size: unknown) => resizedCopy(null, size),
      addValueData: (row: JavaRow, at: unknown, value: unknown) =>
        Object.assign(resizeArray(row, intOf(at) + 1), { [intOf(at)]: value }),
      addRowData: (row: JavaRow, at: unknown, added: JavaRow) => [
        ...row.slice(0, intOf(at)),
        ...added,
      ],
      removeItem: (row: JavaRow, at: unknown) => row.toSpliced(intOf(at), 1),
    },
  },
  'org.pentaho.di.core.RowMetaAndData': constructible(RowMetaAndData),
};
