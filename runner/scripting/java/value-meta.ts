import { compileConversion, compileNullTest, type Conversion } from '../../values/conversion.js';
import { isNumeric, typeCode } from '../../values/type-names.js';
import type { Field, ValueType } from '../../values/types.js';
import { fromJava, toJava } from './cells.js';
import { intOf, optionalString, stringOf } from './values.js';

/** Kettle's getters, for whatever can find a value from their arguments. */
export abstract class TypedGetters {
  protected abstract read(type: ValueType, args: unknown[]): unknown;

  getString(...args: unknown[]): unknown {
    return this.read('String', args);
  }

  getInteger(...args: unknown[]): unknown {
    return this.read('Integer', args);
  }

  getNumber(...args: unknown[]): unknown {
    return this.read('Number', args);
  }

  getBigNumber(...args: unknown[]): unknown {
    return this.read('BigNumber', args);
  }

  getDate(...args: unknown[]): unknown {
    return this.read('Date', args);
  }

  getTimestamp(...args: unknown[]): unknown {
    return this.read('Timestamp', args);
  }

  getBoolean(...args: unknown[]): unknown {
    return this.read('Boolean', args);
  }

  getBinary(...args: unknown[]): unknown {
    return this.read('Binary', args);
  }
}

export class ValueMeta extends TypedGetters {
  field: Field;
  #conversions: Partial<Record<ValueType, Conversion>> = {};

  constructor(field: Field) {
    super();
    this.field = field;
  }

  #change(parts: Partial<Field>): void {
    this.field = { ...this.field, ...parts, lazy: undefined };
    this.#conversions = {};
  }

  read(type: ValueType, [value]: unknown[]): unknown {
    const convert = (this.#conversions[type] ??= compileConversion(this.field, type));
    return toJava(convert(fromJava(value, this.field)), type);
  }

  convertData(from: ValueMeta, value: unknown): unknown {
    return from.read(this.field.type, [value]);
  }

  isNull(value: unknown): boolean {
    return compileNullTest(this.field)(fromJava(value, this.field));
  }

  getName(): string {
    return this.field.name;
  }

  getType(): number {
    return typeCode(this.field.type);
  }

  getTypeDesc(): string {
    return this.field.type;
  }

  getLength(): number {
    return this.field.length;
  }

  getPrecision(): number {
    return this.field.precision;
  }

  getConversionMask(): string | null {
    return this.field.mask ?? null;
  }

  getOrigin(): string | null {
    return this.field.origin ?? null;
  }

  isString(): boolean {
    return this.field.type === 'String';
  }

  isInteger(): boolean {
    return this.field.type === 'Integer';
  }

  isNumber(): boolean {
    return this.field.type === 'Number';
  }

  isNumeric(): boolean {
    return isNumeric(this.field.type);
  }

  isDate(): boolean {
    return this.field.type === 'Date' || this.field.type === 'Timestamp';
  }

  isBoolean(): boolean {
    return this.field.type === 'Boolean';
  }

  setName(name: unknown): void {
    this.#change({ name: stringOf(name) });
  }

  setLength(length: unknown, precision: unknown = this.field.precision): void {
    this.#change({ length: intOf(length), precision: intOf(precision) });
  }

  setPrecision(precision: unknown): void {
    this.#change({ precision: intOf(precision) });
  }

  setConversionMask(mask: unknown): void {
    this.#change({ mask: optionalString(mask) ?? undefined });
  }

  setOrigin(origin: unknown): void {
    this.#change({ origin: stringOf(origin) });
  }

  clone(): ValueMeta {
    return new ValueMeta(this.field);
  }

  override toString(): string {
    return `${this.field.name} ${this.field.type}`;
  }
}
