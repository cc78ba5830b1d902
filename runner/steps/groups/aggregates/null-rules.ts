import type { Variables } from '../../../kettle/variables.js';
import { createBigNumber } from '../../../values/big-number.js';
import { isYes } from '../../../values/defaults.js';
import type { Value, ValueType } from '../../../values/types.js';
import { mapResult, type Aggregate } from './accumulators.js';

const ZEROS: Partial<Record<ValueType, () => Value>> = {
  Integer: () => 0,
  Number: () => 0,
  BigNumber: () => createBigNumber(0),
  String: () => '',
};

export function nullWinsMinimum(variables: Variables): boolean {
  return isYes(variables.get('KETTLE_AGGREGATION_MIN_NULL_IS_VALUED'));
}

/** Turns a null result into the type's zero, if it has one and the variable asks for that. */
export function withZeroRule(aggregate: Aggregate, type: ValueType, variables: Variables) {
  const zero = ZEROS[type];
  if (!zero || !isYes(variables.get('KETTLE_AGGREGATION_ALL_NULLS_ARE_ZERO'))) return aggregate;
  return mapResult(aggregate, (result) => result ?? zero());
}
