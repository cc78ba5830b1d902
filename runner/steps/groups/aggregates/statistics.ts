import { failed } from '../../../errors.js';
import { compileConversion } from '../../../values/conversion.js';
import type { Field } from '../../../values/types.js';
import type { Aggregate } from './accumulators.js';

/** Welford's method. `lostDegrees` is 0 for a population and 1 for a sample. */
export function standardDeviation(subject: Field, lostDegrees: 0 | 1): Aggregate {
  const toNumber = compileConversion(subject, 'Number');
  return () => {
    let [count, mean, squares] = [0, 0, 0];
    return {
      add(given) {
        const value = toNumber(given);
        if (value === null) return;
        const offset = value - mean;
        mean += offset / ++count;
        squares += offset * (value - mean);
      },
      result: () => (count === 0 ? null : Math.sqrt(squares / (count - lostDegrees))),
    };
  };
}

type Estimate = (sorted: Float64Array, percent: number) => number | null;

export const interpolated: Estimate = (sorted, percent) => {
  if (sorted.length === 0) return NaN;
  const position = (percent * (sorted.length + 1)) / 100;
  if (position < 1) return sorted[0];
  if (position >= sorted.length) return sorted[sorted.length - 1];
  const below = Math.floor(position);
  return sorted[below - 1] + (position - below) * (sorted[below] - sorted[below - 1]);
};

export const nearestRank: Estimate = (sorted, percent) =>
  sorted.at(Math.ceil((percent / 100) * sorted.length) - 1) ?? null;

export function percentile(subject: Field, setting: string, estimate: Estimate): Aggregate {
  const percent = Number(setting);
  if (!(percent > 0 && percent <= 100)) {
    const cause = `the percentile is "${setting}", and must be above 0 and at most 100`;
    throw failed(cause, { field: subject.name });
  }
  const toNumber = compileConversion(subject, 'Number');
  return () => {
    const values: number[] = [];
    return {
      add(given) {
        const value = toNumber(given);
        if (value !== null) values.push(value);
      },
      result: () => estimate(Float64Array.from(values).sort(), percent),
    };
  };
}
