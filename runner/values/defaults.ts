import { createField, type Field, type ValueType } from './types.js';

type MaskedType = 'Integer' | 'Number' | 'BigNumber' | 'Date' | 'Timestamp';

/** What Kettle holds once for a whole JVM. Compiled closures keep the values they started with. */
export interface ValueDefaults {
  readonly emptyDiffersFromNull: boolean;
  readonly lenientNumber: boolean;
  readonly masks: Readonly<Record<MaskedType, string>>;
  /** In Java's form, such as `en_US`. */
  readonly locale: string;
  /** Absent for the zone of the process. */
  readonly timeZone: string | undefined;
  readonly encoding: string;
}

type Lookup = (name: string) => string | undefined;

/** Kettle's reading of text as a Boolean. */
export function isYes(text: string | null | undefined): boolean {
  return /^(y|yes|true|1)$/i.test(text ?? '');
}

function readDefaults(get: Lookup): ValueDefaults {
  const language = get('user.language');
  return {
    emptyDiffersFromNull: isYes(get('KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL')),
    lenientNumber: isYes(get('KETTLE_LENIENT_STRING_TO_NUMBER_CONVERSION')),
    masks: {
      Integer: get('KETTLE_DEFAULT_INTEGER_FORMAT') || '####0;-####0',
      Number: get('KETTLE_DEFAULT_NUMBER_FORMAT') || '####0.0#########;-####0.0#########',
      BigNumber:
        get('KETTLE_DEFAULT_BIGNUMBER_FORMAT') ||
        '######0.0###################;-######0.0###################',
      Date: get('KETTLE_DEFAULT_DATE_FORMAT') || 'yyyy/MM/dd HH:mm:ss.SSS',
      Timestamp: get('KETTLE_DEFAULT_TIMESTAMP_FORMAT') || 'yyyy/MM/dd HH:mm:ss.SSSSSSSSS',
    },
    locale: language ? [language, get('user.country')].filter(Boolean).join('_') : 'en_US',
    timeZone: get('user.timezone') || undefined,
    encoding: get('file.encoding') || 'UTF-8',
  };
}

let current = readDefaults(() => undefined);

/** Call once in each process or thread, before anything is compiled. */
export function configureValues(get: Lookup): void {
  current = readDefaults(get);
}

/** For a thread that helps another. */
export function adoptValueDefaults(defaults: ValueDefaults): void {
  current = defaults;
}

export function valueDefaults(): ValueDefaults {
  return current;
}

/**
 * The formats that Kettle gives a field of this type until a step sets others, even to nothing.
 * Without them, a number that has a length prints padded with zeros.
 */
export function defaultFormats(type: ValueType): Partial<Field> {
  if (type === 'BigNumber') return { mask: current.masks.BigNumber, decimalSymbol: '.' };
  return type === 'Integer' || type === 'Number' ? { mask: current.masks[type] } : {};
}

/** A field as Kettle makes one when it is given no formats. */
export function createDefaultField(name: string, type: ValueType, formats: Partial<Field>): Field {
  return createField(name, type, { ...defaultFormats(type), ...formats });
}
