import { valueDefaults } from './defaults.js';
import { compileTextConversion } from './text-conversion.js';
import { equalsIgnoringCase, trimText } from './text.js';
import type { Field, Value } from './types.js';

export interface NullRules {
  /** Text that stands for no value, in any letter case and with any spaces after it. */
  readonly nullIf: string;
  /** Text that is read in place of no value. */
  readonly ifNull: string;
}

/** Kettle's `convertDataFromString`. A String that is blank or `nullIf` is empty, not null. */
export function compileCellParser(field: Field, { nullIf, ifNull }: NullRules) {
  const convert = compileTextConversion(field);
  const empty = field.type === 'String' ? '' : null;
  const missing = valueDefaults().emptyDiffersFromNull ? empty : null;
  const isNullText = (text: string) => equalsIgnoringCase(text, nullIf.padEnd(text.length));
  return (given: string | null): Value => {
    const text = ifNull !== '' && (!given || isNullText(given)) ? ifNull : given;
    if (text === null) return missing;
    const isEmpty = nullIf === '' ? trimText(text, 'left') === '' : isNullText(text);
    return isEmpty ? empty : convert(text);
  };
}
