import { failed } from '../../../errors.js';
import { createBigNumber, decimals, type BigNumber } from '../../../values/big-number.js';
import { compileComparison } from '../../../values/comparison.js';
import {
  compileConversion,
  compileFormatter,
  compileNullTest,
} from '../../../values/conversion.js';
import { addIntegers, divideIntegers, type Integer } from '../../../values/integer.js';
import type { Key } from '../../../values/keys.js';
import { compileExactKey } from '../keys/exact-key.js';
import type { Field, Value, ValueType } from '../../../values/types.js';

/** Folds the values of one group. */
export interface Accumulator {
  add(value: Value): void;
  result(): Value;
}

/** Starts a group. */
export type Aggregate = () => Accumulator;

type Operation = (a: Value, b: Value) => Value;

const ADDITIONS: Partial<Record<ValueType, Operation>> = {
  Number: (a, b) => (a as number) + (b as number),
  Integer: (a, b) => addIntegers(a as Integer, b as Integer),
  BigNumber: (a, b) => (a as BigNumber).add(b as BigNumber),
  String: (a, b) => (a as string) + (b as string),
};

class Fold implements Accumulator {
  readonly #combine: Operation;
  #value: Value = null;
  #isStarted = false;

  constructor(combine: Operation) {
    this.#combine = combine;
  }

  add(value: Value): void {
    this.#value = this.#isStarted ? this.#combine(this.#value, value) : value;
    this.#isStarted = true;
  }

  result(): Value {
    return this.#value;
  }
}

/** Starts from the group's first value, be it null or not. */
export function fold(combine: Operation): Aggregate {
  return () => new Fold(combine);
}

/** The least or greatest value. Null is the least of all, unless `isSkipped` passes over it. */
export function extreme(subject: Field, sign: 1 | -1, isSkipped?: (value: Value) => boolean) {
  const compare = compileComparison({ ...subject, descending: false });
  return fold((best, value) => {
    if (isSkipped?.(value)) return best;
    return isSkipped?.(best) || compare(value, best) * sign > 0 ? value : best;
  });
}

class Total implements Accumulator {
  readonly #rules: TotalRules;
  #sum: Value = null;
  #count = 0;

  constructor(rules: TotalRules) {
    this.#rules = rules;
  }

  add(given: Value): void {
    const value = this.#rules.convert(given);
    if (value === null) return;
    this.#sum = this.#count++ === 0 ? value : this.#rules.plus(this.#sum, value);
  }

  result(): Value {
    return this.#count === 0 ? null : this.#rules.finish(this.#sum, this.#count);
  }
}

interface TotalRules {
  convert: (value: Value) => Value;
  plus: Operation;
  finish: (sum: Value, count: number) => Value;
}

/** Adds up in the given type. */
export function sum(
  subject: Field,
  type: ValueType,
  finish: TotalRules['finish'] = (total) => total,
): Aggregate {
  const refuse = () => {
    throw failed(`${type} values cannot be added up`, { field: subject.name });
  };
  const convert = compileConversion(subject, type);
  const rules = { convert, plus: ADDITIONS[type] ?? refuse, finish };
  return () => new Total(rules);
}

/** A BigNumber mean has as many digits as the sum, or else `digits`. */
export function average(subject: Field, type: ValueType, digits?: number): Aggregate {
  return sum(subject, type, (total, count) => {
    if (type === 'Number') return (total as number) / count;
    if (type === 'Integer') return divideIntegers(total as Integer, count);
    if (type === 'BigNumber') return divideBigNumber(total as BigNumber, count, digits);
    throw failed(`${type} values have no average`, { field: subject.name });
  });
}

function divideBigNumber(total: BigNumber, count: number, digits?: number): BigNumber {
  const { MathContext, RoundingMode } = decimals();
  const divisor = createBigNumber(count);
  const precision = digits ?? Math.max(total.precision(), divisor.precision());
  const context = new MathContext(precision, RoundingMode.HALF_EVEN);
  const mean = total.divideWithMathContext(divisor, context);
  const isWhole = mean.stripTrailingZeros().scale() <= 0;
  return isWhole && digits === undefined ? mean.setScale(0) : mean;
}

class Count implements Accumulator {
  readonly #isSkipped: (value: Value) => boolean;
  #count = 0;

  constructor(isSkipped: (value: Value) => boolean) {
    this.#isSkipped = isSkipped;
  }

  add(value: Value): void {
    if (!this.#isSkipped(value)) this.#count++;
  }

  result(): Value {
    return this.#count;
  }
}

export function count(isSkipped: (value: Value) => boolean = () => false): Aggregate {
  return () => new Count(isSkipped);
}

export function countDistinct(subject: Field, ofNone: Value): Aggregate {
  const isNull = compileNullTest(subject);
  const keyOf =
    subject.type === 'BigNumber'
      ? (value: Value) => (value as BigNumber).stripTrailingZeros().toString()
      : compileExactKey(subject);
  return () => {
    const seen = new Set<Key>();
    return {
      add: (value) => void (isNull(value) || seen.add(keyOf(value))),
      result: () => seen.size || ofNone,
    };
  };
}

/** As in Kettle, no separator follows while the text is still empty. */
export function concatenation(subject: Field, separator: string, ofNone: Value): Aggregate {
  const format = compileFormatter(subject);
  return () => {
    let text: string | undefined;
    return {
      add(value) {
        if (value !== null) text = (text ? text + separator : '') + (format(value) ?? '');
      },
      result: () => text ?? ofNone,
    };
  };
}

/** Hands the accumulator's result through `finish`. */
export function mapResult(aggregate: Aggregate, finish: (result: Value) => Value): Aggregate {
  return () => {
    const inner = aggregate();
    return { add: (value) => inner.add(value), result: () => finish(inner.result()) };
  };
}

/** Hands each value through `convert` before the accumulator gets it. */
export function mapValues(aggregate: Aggregate, convert: (value: Value) => Value): Aggregate {
  return () => {
    const inner = aggregate();
    return { add: (value) => inner.add(convert(value)), result: () => inner.result() };
  };
}
