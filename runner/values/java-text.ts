import { compileFormatter } from './conversion.js';
import { compileDateMask, compileTimestampMask } from './date-mask.js';
import { doubleToString } from './digits.js';
import type { Field, Value, ValueType } from './types.js';

type Formatter = (value: Value) => string | null;

/** The form in which Kettle writes dates into its own files. */
export const COMPATIBLE_DATE_MASK = 'yyyy/MM/dd HH:mm:ss.SSS';

function unlessNull<T extends Value>(format: (value: T) => string): Formatter {
  return (value) => (value === null ? null : format(value as T));
}

/** Kettle's `getCompatibleString`, which ignores the masks of Integers, Numbers and Dates. */
export function compileCompatibleFormatter(field: Field): Formatter {
  if (field.type === 'Date') return unlessNull(compileDateMask(COMPATIBLE_DATE_MASK).format);
  if (field.type === 'Integer' || field.type === 'Number') return compileJavaText(field.type);
  return compileFormatter(field);
}

/** What `toString` gives for the Java object in which Kettle holds a value. */
export function compileJavaText(type: ValueType): Formatter {
  if (type === 'Number') return unlessNull(doubleToString);
  if (type === 'Date') {
    return unlessNull(compileDateMask('EEE MMM dd HH:mm:ss zzz yyyy', { locale: 'en_US' }).format);
  }
  if (type === 'Timestamp') {
    const { format } = compileTimestampMask('yyyy-MM-dd HH:mm:ss.SSSSSSSSS');
    return unlessNull((nanos: bigint) => format(nanos).replace(/0{1,8}$/, ''));
  }
  return unlessNull(String);
}
