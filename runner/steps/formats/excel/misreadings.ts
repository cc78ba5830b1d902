import { isNumeric } from '../../../values/type-names.js';
import type { Field } from '../../../values/types.js';
import type { Cell } from './workbook.js';

/** Why a cell that Kettle converts without complaint most likely gives a wrong value. */
export function compileSuspicion(field: Field): (cell: Cell) => string | undefined {
  if (field.type === 'Date' || field.type === 'Timestamp') {
    const cause = 'a number with no date format is read as milliseconds since 1970';
    return (cell) => (typeof cell === 'number' ? cause : undefined);
  }
  if (!isNumeric(field.type)) return () => undefined;
  const grouping = field.groupingSymbol ?? (field.decimalSymbol === ',' ? '.' : ',');
  return (cell) => {
    if (typeof cell === 'object') return 'a date is read as a number of milliseconds since 1970';
    if (typeof cell !== 'string' || !cell.includes(grouping)) return undefined;
    const lastGroup = /^\d*/.exec(cell.slice(cell.lastIndexOf(grouping) + 1))?.[0];
    if (lastGroup?.length === 3) return undefined;
    return `"${grouping}" is dropped as a grouping symbol, but looks like the decimal symbol`;
  };
}
