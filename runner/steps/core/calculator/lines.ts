import { fieldSetting } from '../../../kettle/field-setting.js';
import { choice, derived, flag, group, subtree, text } from '../../../kettle/settings.js';
import type { Field } from '../../../values/types.js';
import { ARITHMETIC } from './arithmetic.js';
import { DATES } from './dates.js';
import { FILES } from './files.js';
import type { CalculatorFunction, FunctionTable } from './function.js';
import { SIMILARITY } from './similarity.js';
import { TEXTS } from './texts.js';

export interface Line {
  readonly field: Field;
  readonly calculate: CalculatorFunction;
  /** The names of fields A, B and C. For a constant, A is its text. */
  readonly operands: readonly string[];
  readonly isConstant: boolean;
  readonly isTemporary: boolean;
}

const FUNCTIONS: FunctionTable = {
  '-': { defaultType: 'None', compile: () => ({ type: 'None', evaluate: () => null }) },
  ...ARITHMETIC,
  ...DATES,
  ...TEXTS,
  ...FILES,
  ...SIMILARITY,
};

/** The formats that Kettle assumes in files older than the mask setting. */
const OLD_FORMATS: Partial<Record<Field['type'], Partial<Field>>> = {
  Integer: { mask: '0', decimalSymbol: '.', groupingSymbol: ',' },
  Number: { mask: '0.0', decimalSymbol: '.', groupingSymbol: ',' },
};

const FIELD_TAGS = {
  name: 'field_name',
  type: 'value_type',
  length: 'value_length',
  precision: 'value_precision',
  mask: 'conversion_mask',
  decimalSymbol: 'decimal_symbol',
  groupingSymbol: 'grouping_symbol',
  currencySymbol: 'currency_symbol',
  trim: [],
};

const parts = group({
  field: fieldSetting(FIELD_TAGS, 'None'),
  calculate: choice('calc_type', FUNCTIONS, FUNCTIONS['-']),
  a: text('field_a'),
  b: text('field_b'),
  c: text('field_c'),
  isTemporary: flag('remove'),
  isOld: subtree('conversion_mask', (element) => element === undefined),
});

export const line = derived(parts, ({ field, calculate, a, b, c, isTemporary, isOld }): Line => {
  const type = field.type === 'None' ? calculate.defaultType : field.type;
  return {
    field: { ...field, ...(isOld && OLD_FORMATS[field.type]), type },
    calculate,
    operands: [a, b, c],
    isConstant: calculate === FUNCTIONS.CONSTANT,
    isTemporary,
  };
});
