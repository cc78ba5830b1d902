import { createRequire } from 'node:module';
import type * as Library from 'bigdecimal.js';
import { failed } from '../errors.js';
import { doubleToString } from './digits.js';

export type BigNumber = Library.BigDecimal;

/** A larger exponent would take minutes and gigabytes to print or to add to. */
const MAX_SCALE = 100_000;

let library: typeof Library | undefined;

/** bigdecimal.js, loaded on first use. Import only types from it elsewhere. */
export function decimals(): typeof Library {
  return (library ??= createRequire(import.meta.url)('bigdecimal.js') as typeof Library);
}

/** `unscaled` × 10^-`scale`. */
export function createBigNumber(unscaled: number | bigint, scale = 0): BigNumber {
  if (Math.abs(scale) > MAX_SCALE) {
    throw failed(`a BigNumber's exponent may be at most ${MAX_SCALE}, not ${-scale}`);
  }
  return decimals().Big(BigInt(unscaled), scale);
}

/** Java's `new BigDecimal(text)`; undefined where that throws. */
export function parseBigNumber(text: string): BigNumber | undefined {
  const match = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(text);
  if (!match) return undefined;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  return createBigNumber(BigInt(sign + whole + fraction), fraction.length - Number(exponent));
}

/** Java's `BigDecimal.valueOf(double)`, so 2 becomes 2.0. */
export function bigNumberOfDouble(value: number): BigNumber {
  const converted = parseBigNumber(doubleToString(value));
  if (!converted) throw failed(`${value} cannot be a BigNumber`);
  return converted;
}

export function bigNumberToDouble(value: BigNumber): number {
  return Number(`${value.unscaledValue()}e${-value.scale()}`);
}
