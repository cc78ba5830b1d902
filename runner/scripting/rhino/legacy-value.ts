import { addTime, daysInMonth, findZone, toLocal, type TimeUnit } from '../../values/calendar.js';
import { compileComparison } from '../../values/comparison.js';
import { roundToInteger } from '../../values/integer.js';
import { compileNumberMask, type NumberMask } from '../../values/number-mask.js';
import { initCap } from '../../values/text-functions.js';
import { trimText } from '../../values/text.js';
import { createField } from '../../values/types.js';
import { dateMask, numberMask } from '../compiled.js';
import { defaultDatePattern, parseDate } from '../java/date-formats.js';
import { parseNumber } from '../java/number-formats.js';
import { STRING_METHODS } from '../java/strings.js';
import { intOf, numberOf, optionalString, stringOf } from '../java/values.js';
import { truncateDate } from './helpers/dates.js';
import { LegacyCell } from './legacy-cell.js';

/** An argument may be a Value or a plain value. */
function legacy(value: unknown): LegacyCell {
  if (value instanceof LegacyCell) return value;
  const created = new LegacyCell(createField('', 'None'), null);
  created.setValue(value);
  return created;
}

const numberIn = (value: unknown) => numberOf(legacy(value).getNumber());
const textIn = (value: unknown) =>
  optionalString(value instanceof LegacyCell ? value.getString() : value) ?? '';

function maskOf(args: unknown[]): NumberMask {
  const [mask, decimalSymbol, groupingSymbol, currencySymbol] = args.map(
    (one) => optionalString(one) || undefined,
  );
  if (args.length < 2) return numberMask(mask);
  return compileNumberMask(mask, { decimalSymbol, groupingSymbol, currencySymbol, lenient: true });
}

/** A field in compatibility mode. Its functions change it in place, and give it back. */
export class LegacyValue extends LegacyCell {
  #editText(edit: (text: string) => string): this {
    return this.put('String', this.isNull() ? null : edit(this.text()));
  }

  #editNumber(edit: (value: number) => number): this {
    if (this.isNull()) return this;
    const result = edit(this.number());
    return this.isInteger()
      ? this.put('Integer', roundToInteger(result))
      : this.put('Number', result);
  }

  #editDate(edit: (millis: number) => number): this {
    return this.isNull() ? this : this.put('Date', edit(this.cellOf('Date') as number));
  }

  #addTime(unit: TimeUnit, amount: (day: number, days: number) => number): this {
    return this.#editDate((millis) => {
      const { year, month, day } = toLocal(millis, findZone());
      return addTime(millis, unit, amount(day, daysInMonth(year, month)), findZone());
    });
  }

  Clone(): LegacyValue {
    return new LegacyValue(this.field, this.cell);
  }

  clone(): LegacyValue {
    return this.Clone();
  }

  compare(other: unknown): number {
    const given = legacy(other);
    const cell = given.isNull() ? null : given.cellOf(this.field.type);
    return compileComparison({ ...this.field, ignoreCase: true })(this.cell, cell);
  }

  equals(other: unknown): boolean {
    return this.compare(other) === 0;
  }

  isEqualTo(other: unknown): boolean {
    return this.equals(other);
  }

  nvl(fallback: unknown): this {
    if (this.isNull()) this.setValue(fallback);
    return this;
  }

  upper(): this {
    return this.#editText((text) => text.toUpperCase());
  }

  lower(): this {
    return this.#editText((text) => text.toLowerCase());
  }

  initcap(): this {
    return this.#editText(initCap);
  }

  trim(): this {
    return this.#editText(trimText);
  }

  ltrim(): this {
    return this.#editText((text) => trimText(text, 'left'));
  }

  rtrim(): this {
    return this.#editText((text) => trimText(text, 'right'));
  }

  replace(part: unknown, replacement: unknown): this {
    if (this.isNull() || textIn(part) === '') return this;
    return this.#editText((text) =>
      STRING_METHODS.replace(text, textIn(part), textIn(replacement)),
    );
  }

  substr(from: unknown, to: unknown = -1): this {
    const [start, end] = [numberIn(from), numberIn(to)];
    if (start < 0) return this;
    return this.#editText((text) =>
      STRING_METHODS.substring(text, start, end < 0 ? text.length : end),
    );
  }

  leftstr(length: unknown): this {
    return this.#editText((text) => text.substring(0, numberIn(length)));
  }

  rightstr(length: unknown): this {
    return this.#editText((text) => text.substring(text.length - numberIn(length)));
  }

  lpad(length: unknown, fill: unknown = ' '): this {
    const size = numberIn(length);
    return this.#editText((text) => (textIn(fill).repeat(size) + text).slice(-size));
  }

  rpad(length: unknown, fill: unknown = ' '): this {
    const size = numberIn(length);
    return this.#editText((text) => text.padEnd(size, textIn(fill)).slice(0, size));
  }

  startsWith(prefix: unknown): boolean {
    return !this.isNull() && this.text().startsWith(textIn(prefix));
  }

  length(): this {
    return this.put('Integer', this.getStringLength());
  }

  plus(other: unknown): this {
    if (this.isString()) return this.put('String', textIn(this) + textIn(other));
    return this.#editNumber((value) => value + numberIn(other));
  }

  minus(other: unknown): this {
    return this.#editNumber((value) => value - numberIn(other));
  }

  multiply(other: unknown): this {
    return this.#editNumber((value) => value * numberIn(other));
  }

  divide(other: unknown): this {
    const cut = this.isInteger() ? Math.trunc : Number;
    return this.#editNumber((value) => cut(value / numberIn(other)));
  }

  mod(other: unknown): this {
    const divisor = numberIn(other);
    return this.#editNumber((value) => value - divisor * Math.floor(value / divisor));
  }

  abs(): this {
    return this.#editNumber(Math.abs);
  }

  ceil(): this {
    return this.#editNumber(Math.ceil);
  }

  floor(): this {
    return this.#editNumber(Math.floor);
  }

  round(places: unknown = 0): this {
    const unit = 10 ** intOf(places);
    return this.#editNumber((value) => Math.round(value * unit) / unit);
  }

  trunc(level?: unknown): this {
    if (this.isDate()) return this.#editDate((millis) => truncateDate(millis, intOf(level ?? 3)));
    const unit = 10 ** intOf(level ?? 0);
    return this.#editNumber((value) => Math.floor(value * unit) / unit);
  }

  add_days(days: unknown): this {
    return this.#addTime('day', () => intOf(numberIn(days)));
  }

  add_months(months: unknown): this {
    return this.#addTime('month', () => intOf(numberIn(months)));
  }

  first_day(): this {
    return this.#addTime('day', (day) => 1 - day);
  }

  last_day(): this {
    return this.#addTime('day', (day, days) => days - day);
  }

  num2str(...format: unknown[]): this {
    return this.#editText(() => maskOf(format).formatNumber(this.number()));
  }

  str2num(...format: unknown[]): this {
    return this.isNull() ? this : this.put('Number', parseNumber(maskOf(format), this.text()));
  }

  dat2str(mask: unknown = defaultDatePattern()): this {
    return this.#editText(() => dateMask(stringOf(mask)).format(this.cellOf('Date') as number));
  }

  str2dat(mask: unknown): this {
    return this.put(
      'Date',
      this.isNull() ? null : parseDate(dateMask(stringOf(mask)), this.text()).millis,
    );
  }

  dat2num(): this {
    return this.put('Integer', this.cell);
  }

  num2dat(): this {
    return this.#editDate((millis) => millis);
  }
}
