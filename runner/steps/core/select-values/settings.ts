import { valueType } from '../../../kettle/field-setting.js';
import {
  choice,
  flag,
  group,
  list,
  parsed,
  text,
  type Settings,
} from '../../../kettle/settings.js';
import { parseInteger } from '../../../kettle/xml.js';
import { isYes } from '../../../values/defaults.js';

const UNCHANGED = -2;

const optional = (path: string) => parsed(path, (value) => value || undefined);
const isTrue = (path: string) => parsed(path, (value) => value.toLowerCase() === 'true');

function size(path: string) {
  return parsed(path, (value) => {
    const number = parseInteger(value, UNCHANGED);
    return number === UNCHANGED ? undefined : number;
  });
}

const renaming = {
  name: text('name'),
  rename: text('rename'),
  sizes: group({ length: size('length'), precision: size('precision') }),
};

const change = {
  ...renaming,
  type: valueType('type'),
  storage: choice('storage_type', ['', 'normal', 'binary-string'], ''),
  /** Each replaces the field's own only if it is set. */
  formats: group({
    mask: optional('conversion_mask'),
    encoding: optional('encoding'),
    decimalSymbol: optional('decimal_symbol'),
    groupingSymbol: optional('grouping_symbol'),
    currencySymbol: optional('currency_symbol'),
  }),
  /** Each always replaces the field's own. */
  rules: group({
    lenientDate: isTrue('date_format_lenient'),
    dateLocale: optional('date_format_locale'),
    dateTimeZone: optional('date_format_timezone'),
    lenientNumber: isTrue('lenient_string_to_number'),
  }),
};

export const settings = {
  selected: list('fields/field', group(renaming)),
  keepsOthers: flag('fields/select_unspecified'),
  removed: list('fields/remove', text('name')),
  changes: list('fields/meta', group(change)),
  typeChangeResetsFormats: parsed([], (_, variables) =>
    isYes(variables.get('KETTLE_COMPATIBILITY_SELECT_VALUES_TYPE_CHANGE_USES_TYPE_DEFAULTS')),
  ),
};

export type Change = Settings<typeof change>;
export type SelectSettings = Settings<typeof settings>;
