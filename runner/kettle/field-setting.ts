import { parseValueType } from '../values/type-names.js';
import { createField, type Field, type TrimType, type ValueType } from '../values/types.js';
import { derived, group, integer, parsed, text, type Setting, type TagPath } from './settings.js';

const TRIM_TYPES: readonly TrimType[] = ['none', 'left', 'right', 'both'];

const USUAL_TAGS = {
  name: 'name',
  type: 'type',
  mask: 'format',
  length: 'length',
  precision: 'precision',
  decimalSymbol: 'decimal',
  groupingSymbol: 'group',
  currencySymbol: 'currency',
  trim: 'trim_type',
};

/** Where a step's tags differ from the usual ones; `[]` for one that it does not have. */
export type FieldTags = Partial<Record<keyof typeof USUAL_TAGS, TagPath>>;

export function trimType(path: TagPath): Setting<TrimType> {
  return parsed(path, (code) => TRIM_TYPES.find((type) => type === code.toLowerCase()) ?? 'none');
}

export function valueType(path: TagPath, fallback: ValueType = 'None'): Setting<ValueType> {
  return parsed(path, (name) => {
    const type = parseValueType(name);
    return type === 'None' ? fallback : type;
  });
}

/** A field as most steps describe one: name, type, mask, length, precision, symbols and trim. */
export function fieldSetting(own: FieldTags = {}, untyped: ValueType = 'String'): Setting<Field> {
  const tags = { ...USUAL_TAGS, ...own };
  const optional = (path: TagPath) => parsed(path, (value) => value || undefined);
  const parts = group({
    name: text(tags.name),
    type: valueType(tags.type, untyped),
    mask: optional(tags.mask),
    length: integer(tags.length, -1),
    precision: integer(tags.precision, -1),
    decimalSymbol: optional(tags.decimalSymbol),
    groupingSymbol: optional(tags.groupingSymbol),
    currencySymbol: optional(tags.currencySymbol),
    trim: trimType(tags.trim),
  });
  return derived(parts, ({ name, type, ...formats }) => createField(name, type, formats));
}
