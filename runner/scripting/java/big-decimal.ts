import type { MathContext, RoundingMode } from 'bigdecimal.js';
import {
  bigNumberOfDouble,
  bigNumberToDouble,
  createBigNumber,
  decimals,
  parseBigNumber,
  type BigNumber,
} from '../../values/big-number.js';
import { BigInteger, BigValue, calculate } from './big-integer.js';
import { notANumber } from './boxes.js';
import { constructible, enumConstants, type JavaClasses } from './class.js';
import { JavaException } from './exceptions.js';
import { intOf, JavaDouble, longOf, present } from './values.js';

/** In the order of BigDecimal's ROUND_ constants. */
const ROUNDING_MODES = [
  'UP',
  'DOWN',
  'CEILING',
  'FLOOR',
  'HALF_UP',
  'HALF_DOWN',
  'HALF_EVEN',
  'UNNECESSARY',
] as const;

export function roundingOf(mode: unknown): RoundingMode {
  const name = ROUNDING_MODES.find((one) => one === mode) ?? ROUNDING_MODES[intOf(mode)];
  return decimals().RoundingMode[name];
}

/** Java's `new BigDecimal(double)`: every digit of the binary value. */
export function exactBigNumber(value: number): BigNumber {
  if (!Number.isFinite(value)) throw new JavaException('NumberFormatException', 'Infinite or NaN');
  let scale = 0;
  for (; !Number.isInteger(value); scale++) value *= 2;
  return createBigNumber(BigInt(value) * 5n ** BigInt(scale), scale);
}

class Precision {
  readonly context: MathContext;

  constructor(digits: unknown, mode: unknown = 'HALF_UP') {
    this.context = new (decimals().MathContext)(intOf(digits), roundingOf(mode));
  }
}

const decimal = (work: () => BigNumber) => new BigDecimal(calculate(work));

export class BigDecimal extends BigValue {
  readonly value: BigNumber;

  constructor(value: BigNumber) {
    super();
    this.value = value;
  }

  add(other: BigDecimal, precision?: Precision): BigDecimal {
    return new BigDecimal(this.value.add(present(other).value, precision?.context));
  }

  subtract(other: BigDecimal, precision?: Precision): BigDecimal {
    return new BigDecimal(this.value.subtract(present(other).value, precision?.context));
  }

  multiply(other: BigDecimal, precision?: Precision): BigDecimal {
    return new BigDecimal(this.value.multiply(present(other).value, precision?.context));
  }

  divide(other: BigDecimal, ...how: unknown[]): BigDecimal {
    const divisor = present(other).value;
    return decimal(() => {
      if (how.length === 0) return this.value.divide(divisor);
      if (how[0] instanceof Precision)
        return this.value.divideWithMathContext(divisor, how[0].context);
      const scale = how.length === 2 ? intOf(how[0]) : this.scale();
      return this.value.divide(divisor, scale, roundingOf(how.at(-1)));
    });
  }

  divideToIntegralValue(other: BigDecimal): BigDecimal {
    return decimal(() => this.value.divideToIntegralValue(other.value));
  }

  remainder(other: BigDecimal): BigDecimal {
    return decimal(() => this.value.remainder(other.value));
  }

  pow(exponent: unknown, precision?: Precision): BigDecimal {
    return decimal(() => this.value.pow(intOf(exponent), precision?.context));
  }

  setScale(scale: unknown, mode: unknown = 'UNNECESSARY'): BigDecimal {
    return decimal(() => this.value.setScale(intOf(scale), roundingOf(mode)));
  }

  round(precision: Precision): BigDecimal {
    return decimal(() => this.value.round(precision.context));
  }

  movePointLeft(places: unknown): BigDecimal {
    return new BigDecimal(this.value.movePointLeft(intOf(places)));
  }

  movePointRight(places: unknown): BigDecimal {
    return new BigDecimal(this.value.movePointRight(intOf(places)));
  }

  stripTrailingZeros(): BigDecimal {
    return new BigDecimal(this.value.stripTrailingZeros());
  }

  negate(): BigDecimal {
    return new BigDecimal(this.value.negate());
  }

  abs(): BigDecimal {
    return new BigDecimal(this.value.abs());
  }

  signum(): number {
    return this.value.signum();
  }

  scale(): number {
    return this.value.scale();
  }

  precision(): number {
    return this.value.precision();
  }

  compareTo(other: BigDecimal): number {
    return this.value.compareTo(present(other).value);
  }

  equals(other: unknown): boolean {
    return other instanceof BigDecimal && this.value.equals(other.value);
  }

  toBigInteger(): BigInteger {
    return new BigInteger(this.value.toBigInt());
  }

  longValue(): bigint {
    return BigInt.asIntN(64, this.value.toBigInt());
  }

  valueOf(): number {
    return bigNumberToDouble(this.value);
  }

  toPlainString(): string {
    return this.value.toPlainString();
  }

  override toString(): string {
    return this.value.toString();
  }
}

function createDecimal(source: unknown, option?: unknown): BigDecimal {
  const scale = source instanceof BigInteger && option !== undefined ? intOf(option) : 0;
  const created = new BigDecimal(bigNumberOf(source, scale));
  return option instanceof Precision ? created.round(option) : created;
}

function bigNumberOf(source: unknown, scale: number): BigNumber {
  if (source instanceof JavaDouble) return exactBigNumber(source.value);
  if (source instanceof BigInteger) return createBigNumber(source.value, scale);
  if (typeof source !== 'string') return createBigNumber(longOf(source));
  const parsed = parseBigNumber(source);
  if (!parsed) throw notANumber(source);
  return parsed;
}

/** Constants that are made when first used, so that the decimal library loads only then. */
function withConstants(statics: object, constants: Record<string, () => unknown>) {
  const properties = Object.entries(constants).map(([name, get]) => [name, { get }] as const);
  return Object.defineProperties(
    statics as Record<string, unknown>,
    Object.fromEntries(properties),
  );
}

export const bigDecimalClasses: JavaClasses = {
  'java.math.BigDecimal': {
    type: BigDecimal,
    create: createDecimal,
    statics: withConstants(
      {
        ...Object.fromEntries(ROUNDING_MODES.map((mode, code) => [`ROUND_${mode}`, code])),
        valueOf: (value: unknown, scale?: unknown) =>
          new BigDecimal(
            value instanceof JavaDouble && scale === undefined
              ? bigNumberOfDouble(value.value)
              : createBigNumber(longOf(value), intOf(scale ?? 0)),
          ),
      },
      { ZERO: () => createDecimal(0), ONE: () => createDecimal(1), TEN: () => createDecimal(10) },
    ),
  },
  'java.math.RoundingMode': { statics: enumConstants(ROUNDING_MODES) },
  'java.math.MathContext': constructible(
    Precision,
    withConstants(
      {},
      {
        UNLIMITED: () => new Precision(0),
        DECIMAL32: () => new Precision(7, 'HALF_EVEN'),
        DECIMAL64: () => new Precision(16, 'HALF_EVEN'),
        DECIMAL128: () => new Precision(34, 'HALF_EVEN'),
      },
    ),
  ),
};
