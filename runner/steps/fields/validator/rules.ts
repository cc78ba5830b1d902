import { failed } from '../../../errors.js';
import { fieldSetting } from '../../../kettle/field-setting.js';
import { expanded, flag, list, noEffect, text, type Settings } from '../../../kettle/settings.js';
import { parseInteger } from '../../../kettle/xml.js';
import { compileComparison } from '../../../values/comparison.js';
import { compileFormatter, compileNullTest, compileParser } from '../../../values/conversion.js';
import { compileJavaRegex } from '../../../values/java-regex.js';
import { quote } from '../../../values/text.js';
import { isNumeric } from '../../../values/type-names.js';
import type { Field, Value } from '../../../values/types.js';
import { compileMembership, type AllowedValues } from './allowed-values.js';

const CONSTANT_TAGS = {
  type: 'data_type',
  mask: 'conversion_mask',
  decimalSymbol: 'decimal_symbol',
  groupingSymbol: 'grouping_symbol',
  ...{ length: [], precision: [], currencySymbol: [], trim: [] },
};

export const validation = {
  /** Names the field, and gives the type and formats of the limits and listed values. */
  constants: fieldSetting(CONSTANT_TAGS, 'None'),
  label: noEffect('validation_name'),
  allowsNull: flag('null_allowed'),
  onlyNull: flag('only_null_allowed'),
  onlyDigits: flag('only_numeric_allowed'),
  checksType: flag('data_type_verified'),
  minLength: expanded('min_length'),
  maxLength: expanded('max_length'),
  minimum: expanded('min_value'),
  maximum: expanded('max_value'),
  start: expanded('start_string'),
  end: expanded('end_string'),
  notStart: expanded('start_string_not_allowed'),
  notEnd: expanded('end_string_not_allowed'),
  pattern: expanded('regular_expression'),
  notPattern: expanded('regular_expression_not_allowed'),
  listed: list('allowed_value/value', expanded('.')),
  readsList: flag('is_sourcing_values'),
  listStep: text('sourcing_step'),
  listField: text('sourcing_field'),
  code: expanded('error_code'),
  description: expanded('error_description'),
};

export type Validation = Settings<typeof validation>;

export interface Violation {
  field: string;
  code: string;
  description: string;
}

/** The number of Kettle's error code, what is wrong, and the test that finds it. */
type Rule = [code: number, fault: string, isBroken: (value: Value, text: string) => boolean];

/** Keeps the rules whose setting is there. */
function ifSet(setting: unknown, makeRule: () => Rule): Rule[] {
  return setting ? [makeRule()] : [];
}

function readLength(text: string): number {
  const length = text === '' ? -1 : parseInteger(text, NaN);
  if (Number.isNaN(length)) throw failed(`the length "${text}" is not a whole number`);
  return length;
}

function presenceRules({ allowsNull, onlyNull, checksType, constants }: Validation, field: Field) {
  const isNull = compileNullTest(field);
  const hasWrongType = checksType && constants.type !== 'None' && constants.type !== field.type;
  return [
    ...ifSet(!allowsNull, () => [1, 'is not allowed', isNull]),
    ...ifSet(onlyNull, () => [15, 'is not null', (value) => !isNull(value)]),
    ...ifSet(hasWrongType, () => [4, `is not of type ${constants.type}`, () => true]),
  ];
}

function rangeRules(given: Validation, field: Field, read: AllowedValues | undefined): Rule[] {
  const { minimum, maximum, listed } = given;
  const type = given.constants.type === 'None' ? 'String' : given.constants.type;
  const constants = { ...given.constants, type };
  const [shortest, longest] = [given.minLength, given.maxLength].map(readLength);
  const parse = compileParser(constants);
  const [low, high] = [minimum, maximum].map(parse);
  const compare = compileComparison({ ...field, descending: false }, constants);
  const isAllowed = compileMembership(
    field,
    read ?? { field: constants, values: listed.map(parse) },
  );
  return [
    ...ifSet(shortest >= 0, () => [
      3,
      `is shorter than ${shortest}`,
      (_, t) => t.length < shortest,
    ]),
    ...ifSet(longest >= 0, () => [2, `is longer than ${longest}`, (_, t) => t.length > longest]),
    ...ifSet(minimum, () => [5, `is less than ${minimum}`, (value) => compare(value, low) < 0]),
    ...ifSet(maximum, () => [6, `is more than ${maximum}`, (value) => compare(value, high) > 0]),
    ...ifSet(read ?? listed.length, () => [7, 'is not in the list', (value) => !isAllowed(value)]),
  ];
}

function textRules(given: Validation, field: Field): Rule[] {
  const { start, end, notStart, notEnd, pattern, notPattern } = given;
  const [wanted, unwanted] = [pattern, notPattern].map((one) =>
    compileJavaRegex(one, { whole: true }),
  );
  const needsDigits = given.onlyDigits && !isNumeric(field.type);
  return [
    ...ifSet(needsDigits, () => [8, 'is not all digits', (_, t) => /\D/.test(t)]),
    ...ifSet(start, () => [9, `does not start with ${start}`, (_, t) => !t.startsWith(start)]),
    ...ifSet(end, () => [10, `does not end with ${end}`, (_, t) => !t.endsWith(end)]),
    ...ifSet(notStart, () => [11, `starts with ${notStart}`, (_, t) => t.startsWith(notStart)]),
    ...ifSet(notEnd, () => [12, `ends with ${notEnd}`, (_, t) => t.endsWith(notEnd)]),
    ...ifSet(pattern, () => [13, `does not match ${pattern}`, (_, t) => !wanted.test(t)]),
    ...ifSet(notPattern, () => [14, `matches ${notPattern}`, (_, t) => unwanted.test(t)]),
  ];
}

/** Gives what is wrong with a value, in Kettle's order. `read` is the list from another step. */
export function compileValidation(given: Validation, field: Field, read?: AllowedValues) {
  const forNull = presenceRules(given, field);
  const forValues = [...forNull, ...rangeRules(given, field, read), ...textRules(given, field)];
  const isNull = compileNullTest(field);
  const textOf = compileFormatter(field);
  const { name } = given.constants;
  return (value: Value): Violation[] => {
    const shown = isNull(value) ? null : textOf(value);
    const broken = (shown === null ? forNull : forValues).filter((rule) =>
      rule[2](value, shown ?? ''),
    );
    return broken.map(([code, fault]) => ({
      field: name,
      code: given.code || `KVD${String(code).padStart(3, '0')}`,
      description:
        given.description || `in ${name}, ${shown === null ? null : quote(shown)} ${fault}`,
    }));
  };
}
