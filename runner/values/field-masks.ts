import { compileDateMask, compileTimestampMask, type DateMask } from './date-mask.js';
import { valueDefaults } from './defaults.js';
import { compileNumberMask, type NumberMask } from './number-mask.js';
import { isNumeric } from './type-names.js';
import type { Field } from './types.js';

/** The zeros that Kettle makes of a length and a precision. */
function sizedDigits({ type, length, precision }: Field): string {
  if (type === 'Integer') return '0'.repeat(length);
  if (precision < 0) return `${'0'.repeat(length)}.00`;
  if (precision > length) return '0'.repeat(length + 1);
  return `${'0'.repeat(length - precision)}.${'0'.repeat(precision)}`;
}

/** The mask in force for a field: its own, or the one that its type and length imply. */
function effectiveMask(field: Field): string | undefined {
  const { type, mask } = field;
  if (mask) return mask;
  if (type === 'Date' || type === 'Timestamp') return valueDefaults().masks[type];
  if (!isNumeric(type)) return undefined;
  if (field.length < 1) return valueDefaults().masks[type];
  const digits = sizedDigits(field);
  return ` ${digits};-${digits}`;
}

/** For a String without a mask this is Java's general format, which takes grouping symbols. */
export function numberMaskOf(field: Field): NumberMask {
  const { decimalSymbol, groupingSymbol, currencySymbol } = field;
  const lenient = field.lenientNumber ?? valueDefaults().lenientNumber;
  // Kettle does not round a lazily read Number that has been given another mask.
  const { type, mask, lazy } = field;
  const overrides =
    type === 'Number' && mask && lazy && mask !== lazy.mask ? { maxFraction: 50 } : {};
  const options = { decimalSymbol, groupingSymbol, currencySymbol, lenient, overrides };
  return compileNumberMask(effectiveMask(field), options);
}

function dateOptions(field: Field) {
  return { locale: field.dateLocale, timeZone: field.dateTimeZone, lenient: field.lenientDate };
}

export function dateMaskOf(field: Field): DateMask {
  return compileDateMask(field.mask || valueDefaults().masks.Date, dateOptions(field));
}

export function timestampMaskOf(field: Field): DateMask<bigint> {
  return compileTimestampMask(field.mask || valueDefaults().masks.Timestamp, dateOptions(field));
}
