import { failed } from '../../errors.js';
import { compileFieldConversion } from '../../values/conversion.js';
import { createDefaultField } from '../../values/defaults.js';
import type { Field, Value, ValueType } from '../../values/types.js';
import { JavaDouble } from '../java/values.js';
import { big, roundResult } from './decimal.js';
import { Moment } from './moment.js';
import { isNumeric, toLogical, toNumber, type Result } from './operand.js';

/** Turns the results of one formula, row after row, into values of its field. */
export function compileResultWriter(target: Field): (result: Result) => Value {
  const { name, type } = target;
  const from = (source: ValueType) =>
    compileFieldConversion(createDefaultField(name, source, {}), target);
  const [fromText, fromDecimal, fromDate] = [from('String'), from('BigNumber'), from('Date')];
  // Kettle gives a String field's numbers a mask only if the first row's result is no text or null.
  let masksNumbers: boolean | undefined;

  return (result) => {
    masksNumbers ??= result !== null && typeof result !== 'string';
    if (result === null || result === undefined) return null;
    if (typeof result === 'string') return type === 'String' ? result : fromText(result);
    if (result instanceof Moment) return fromDate(result.millis);
    if (result instanceof JavaDouble && type === 'Number' && Number.isFinite(result.value))
      return result.value;
    if (isNumeric(result)) {
      const number = roundResult(toNumber(result));
      if (typeof number === 'number' && (type === 'Integer' || type === 'Number')) return number;
      return type === 'String' && !masksNumbers ? number.toString() : fromDecimal(big(number));
    }
    const found = result instanceof Uint8Array ? 'Binary' : 'Boolean';
    if (found === 'Boolean' && type === 'String') return String(toLogical(result));
    if (found !== type)
      throw failed(`the formula gives a ${found}, but its field is of the type ${type}`);
    return result instanceof Uint8Array ? result : toLogical(result);
  };
}
