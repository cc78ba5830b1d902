import type { BigDecimal } from 'bigdecimal.js';

/** How each Kettle type is held. Any value may also be null. */
export interface ValueByType {
  None: null;
  String: string;
  Number: number;
  /** A number while it is a safe integer and a bigint only beyond, so `===` is equality. */
  Integer: number | bigint;
  BigNumber: BigDecimal;
  /** Milliseconds since 1970. */
  Date: number;
  /** Nanoseconds since 1970. */
  Timestamp: bigint;
  Boolean: boolean;
  Binary: Uint8Array;
}

export type ValueType = keyof ValueByType;
export type Value = ValueByType[ValueType];
export type TrimType = 'none' | 'left' | 'right' | 'both';

/** A field's name, type and formats. Plain data: it travels between pods as it is. */
export interface Field {
  readonly name: string;
  readonly type: ValueType;
  /** -1 when not set. */
  readonly length: number;
  /** -1 when not set. */
  readonly precision: number;
  /** A Java DecimalFormat or SimpleDateFormat pattern. */
  readonly mask?: string;
  readonly decimalSymbol?: string;
  readonly groupingSymbol?: string;
  readonly currencySymbol?: string;
  readonly trim?: TrimType;
  /** Whether text output is padded to `length`. */
  readonly padded?: boolean;
  /** The Java charset name used between String and Binary. */
  readonly encoding?: string;
  readonly dateLocale?: string;
  readonly dateTimeZone?: string;
  readonly lenientDate?: boolean;
  readonly lenientNumber?: boolean;
  /** Sort flags, which steer comparison in later steps. */
  readonly descending?: boolean;
  readonly ignoreCase?: boolean;
  /** Java's Collator strength, 0 to 3; absent when Strings compare by UTF-16 code unit. */
  readonly collatorStrength?: number;
  readonly collatorLocale?: string;
  /** Under lazy conversion, the formats in which the column's original text is parsed. */
  readonly lazy?: Field;
  /** The step that made the field. */
  readonly origin?: string;
  readonly comment?: string;
}

export function createField(name: string, type: ValueType, formats: Partial<Field> = {}): Field {
  return { length: -1, precision: -1, ...formats, name, type };
}
