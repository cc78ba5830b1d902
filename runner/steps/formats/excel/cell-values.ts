import { failed } from '../../../errors.js';
import { compileFieldConversion } from '../../../values/conversion.js';
import { trimText } from '../../../values/text.js';
import { createField, type Field, type Value, type ValueType } from '../../../values/types.js';
import type { Cell, DateCell } from './workbook.js';

const STRICT_TARGETS = {
  Boolean: ['String', 'Boolean'],
  Date: ['String', 'Date'],
  String: ['String', 'BigNumber', 'Timestamp', 'Binary'],
  Number: ['String', 'Integer', 'Number', 'BigNumber'],
} satisfies Partial<Record<ValueType, ValueType[]>>;

const CELL_TYPES: Record<string, keyof typeof STRICT_TARGETS> = {
  string: 'String',
  number: 'Number',
  boolean: 'Boolean',
  object: 'Date',
};

/** Under "strict types", what is wrong with reading the cell into the field. */
export function typeMismatch(cell: Cell, { name, type }: Field): Error | undefined {
  if (cell === undefined) return undefined;
  const cellType = CELL_TYPES[typeof cell];
  if ((STRICT_TARGETS[cellType] as ValueType[]).includes(type)) return undefined;
  return failed(`strict types are on, and a ${cellType} cell is not a ${type}`, { field: name });
}

/** A cell is converted from its own type, with the field's mask and symbols. */
export function compileCellReader(field: Field, instantOf: (cell: DateCell) => number) {
  const { name, mask, decimalSymbol, groupingSymbol, currencySymbol, trim = 'none' } = field;
  const from = (type: ValueType): ((value: Value) => Value) => {
    if (type === field.type) return (value) => value;
    const source = createField(name, type, { mask, decimalSymbol, groupingSymbol, currencySymbol });
    return compileFieldConversion(source, { ...field, trim: 'none' });
  };
  const [fromText, fromNumber, fromBoolean, fromDate] = [
    from('String'),
    from('Number'),
    from('Boolean'),
    from('Date'),
  ];
  return (cell: Cell): Value => {
    if (cell === undefined) return null;
    if (typeof cell === 'string') return fromText(trimText(cell, trim));
    if (typeof cell === 'number') return fromNumber(cell);
    return typeof cell === 'boolean' ? fromBoolean(cell) : fromDate(instantOf(cell));
  };
}
