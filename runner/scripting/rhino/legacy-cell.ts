import {
  bigNumberOfDouble,
  bigNumberToDouble,
  createBigNumber,
  parseBigNumber,
  type BigNumber,
} from '../../values/big-number.js';
import { millisOfTimestamp, timestampOfMillis } from '../../values/calendar.js';
import { isYes } from '../../values/defaults.js';
import { parseInteger, roundToInteger, truncateToInteger } from '../../values/integer.js';
import { COMPATIBLE_DATE_MASK, compileJavaText } from '../../values/java-text.js';
import { fitText } from '../../values/text.js';
import { isNumeric, typeCode } from '../../values/type-names.js';
import { createField, type Field, type Value, type ValueType } from '../../values/types.js';
import { dateMask, numberMask } from '../compiled.js';
import { fromJava, toJava, typeOfJava } from '../java/cells.js';
import { TypedGetters } from '../java/value-meta.js';
import { intOf, stringOf } from '../java/values.js';

/** What the primitive getters give for a null. */
const ZEROS: Partial<Record<ValueType, Value>> = { Number: 0, Integer: 0, Boolean: false };

/** The state and getters of compatibility mode's Value, whose conversions never fail. */
export class LegacyCell extends TypedGetters {
  field: Field;
  cell: Value;
  /** Whether a script changed it, so that it goes back into the row. */
  changed = false;

  constructor(field: Field, cell: Value) {
    super();
    const isTimestamp = field.type === 'Timestamp';
    this.field = isTimestamp ? { ...field, type: 'Date' } : field;
    this.cell = isTimestamp && cell !== null ? millisOfTimestamp(cell as bigint) : cell;
  }

  protected put(type: ValueType, cell: Value): this {
    if (type !== this.field.type) this.field = createField(this.field.name, type);
    this.cell = cell;
    this.changed = true;
    return this;
  }

  protected text(): string {
    const { cell, field } = this;
    if (field.type === 'Boolean') return cell ? 'Y' : 'N';
    if (field.type === 'Date') return dateMask(COMPATIBLE_DATE_MASK).format(cell as number);
    if (field.type === 'Binary') return Buffer.from(cell as Uint8Array).toString();
    return typeof cell === 'string' ? cell : (compileJavaText(field.type)(cell) ?? '');
  }

  protected number(): number {
    if (this.field.type === 'BigNumber' && this.cell)
      return bigNumberToDouble(this.cell as BigNumber);
    return typeof this.cell === 'string' ? Number(this.cell) || 0 : Number(this.cell);
  }

  /** Its value as another type. */
  cellOf(type: ValueType): Value {
    const { cell } = this;
    const from = this.field.type;
    if (cell === null) return ZEROS[type] ?? null;
    if (type === from) return cell;
    if (type === 'String') return this.text();
    if (type === 'Binary') return Buffer.from(this.text());
    if (type === 'Number') return this.number();
    if (type === 'Boolean')
      return typeof cell === 'string' ? isYes(cell) : from !== 'Date' && this.number() !== 0;
    if (type === 'Integer') {
      if (typeof cell === 'string') return parseInteger(cell.trimStart()) ?? 0;
      return (from === 'BigNumber' ? truncateToInteger : roundToInteger)(this.number());
    }
    if (type === 'BigNumber') {
      if (typeof cell === 'string') return parseBigNumber(cell) ?? null;
      return from === 'Number'
        ? bigNumberOfDouble(this.number())
        : createBigNumber(BigInt(cell as number));
    }
    const millis =
      typeof cell === 'string'
        ? dateMask(COMPATIBLE_DATE_MASK).parse(cell)
        : Math.trunc(this.number());
    if (millis === undefined) return null;
    return type === 'Timestamp' ? timestampOfMillis(millis) : millis;
  }

  read(type: ValueType): unknown {
    return toJava(this.cellOf(type), type);
  }

  setValue(value: unknown): void {
    if (value === null) return this.setNull();
    if (value instanceof LegacyCell) return void this.put(value.field.type, value.cell);
    const type = typeOfJava(value) === 'Timestamp' ? 'Date' : typeOfJava(value);
    this.put(type, fromJava(value, { ...this.field, type }));
  }

  setNull(isNull = true): void {
    if (isNull) this.put(this.field.type, null);
  }

  isNull(): boolean {
    return this.cell === null;
  }

  isEmpty(): boolean {
    return this.field.type === 'None';
  }

  getName(): string {
    return this.field.name;
  }

  setName(name: unknown): void {
    this.field = { ...this.field, name: stringOf(name) };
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

  setLength(length: unknown, precision: unknown = this.field.precision): void {
    this.field = { ...this.field, length: intOf(length), precision: intOf(precision) };
  }

  getStringLength(): number {
    return this.isNull() ? 0 : this.text().length;
  }

  isString(): boolean {
    return this.field.type === 'String';
  }

  isNumber(): boolean {
    return this.field.type === 'Number';
  }

  isInteger(): boolean {
    return this.field.type === 'Integer';
  }

  isNumeric(): boolean {
    return isNumeric(this.field.type);
  }

  isDate(): boolean {
    return this.field.type === 'Date';
  }

  isBoolean(): boolean {
    return this.field.type === 'Boolean';
  }

  /** Padded to its length, and with room for a sign. */
  override toString(): string {
    const { type, length } = this.field;
    if (this.cell === null || type === 'String') {
      const text = this.cell === null ? '' : this.text();
      return length > 0 && type !== 'Date' ? fitText(text, Math.min(length, 16384)) : text;
    }
    if (type === 'Boolean') return String(this.cell === true);
    if (type === 'Integer')
      return numberMask(this.#paddedMask()).formatInteger(this.cell as number);
    return type === 'Number'
      ? numberMask(this.#paddedMask()).formatNumber(this.number())
      : this.text();
  }

  #paddedMask(): string {
    const { type, length, precision } = this.field;
    const sign = this.number() < 0 ? '' : ' ';
    if (type === 'Integer') return sign + '0'.repeat(Math.max(1, length));
    if (length < 1) return `${sign}0.0########`;
    if (precision < 0) return `${sign}${'0'.repeat(length)}.00`;
    const whole = '0'.repeat(Math.max(0, length - precision));
    return `${sign}${whole}.${'0'.repeat(precision)}`;
  }
}
