import { messageOf } from '../../errors.js';
import { parseWhole } from './boxes.js';
import type { JavaClasses } from './class.js';
import { JavaException } from './exceptions.js';
import { hashOf, intOf, JavaDouble, JavaFloat, longOf, unsignedBytes } from './values.js';

export function calculate<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof JavaException) throw error;
    throw new JavaException('ArithmeticException', messageOf(error));
  }
}

/** The conversions of java.lang.Number. */
export abstract class BigValue {
  abstract valueOf(): number;
  abstract longValue(): bigint;
  abstract compareTo(other: this): number;

  intValue(): number {
    return intOf(this.longValue());
  }

  doubleValue(): JavaDouble {
    return new JavaDouble(this.valueOf());
  }

  floatValue(): JavaFloat {
    return new JavaFloat(this.valueOf());
  }

  max(other: this): this {
    return this.compareTo(other) >= 0 ? this : other;
  }

  min(other: this): this {
    return this.compareTo(other) <= 0 ? this : other;
  }

  hashCode(): number {
    return hashOf(this.longValue());
  }
}

const whole = (work: () => bigint) => new BigInteger(calculate(work));

export class BigInteger extends BigValue {
  readonly value: bigint;

  constructor(value: bigint) {
    super();
    this.value = value;
  }

  add(other: BigInteger): BigInteger {
    return whole(() => this.value + other.value);
  }

  subtract(other: BigInteger): BigInteger {
    return whole(() => this.value - other.value);
  }

  multiply(other: BigInteger): BigInteger {
    return whole(() => this.value * other.value);
  }

  divide(other: BigInteger): BigInteger {
    return whole(() => this.value / other.value);
  }

  remainder(other: BigInteger): BigInteger {
    return whole(() => this.value % other.value);
  }

  mod({ value }: BigInteger): BigInteger {
    return whole(() => ((this.value % value) + value) % value);
  }

  pow(exponent: unknown): BigInteger {
    return whole(() => this.value ** longOf(exponent));
  }

  negate(): BigInteger {
    return new BigInteger(-this.value);
  }

  abs(): BigInteger {
    return this.max(this.negate() as this);
  }

  signum(): number {
    return Math.sign(Number(this.value));
  }

  compareTo(other: BigInteger): number {
    return this.subtract(other).signum();
  }

  equals(other: unknown): boolean {
    return other instanceof BigInteger && this.value === other.value;
  }

  longValue(): bigint {
    return BigInt.asIntN(64, this.value);
  }

  valueOf(): number {
    return Number(this.value);
  }

  override toString(radix: unknown = 10): string {
    return this.value.toString(intOf(radix));
  }
}

function createInteger(source: unknown, second?: unknown): BigInteger {
  const magnitude = (bytes: Int8Array) => BigInt(`0x0${unsignedBytes(bytes).toString('hex')}`);
  if (second instanceof Int8Array) return new BigInteger(longOf(source) * magnitude(second));
  if (!(source instanceof Int8Array)) return new BigInteger(parseWhole(source, second));
  return new BigInteger(BigInt.asIntN(source.length * 8, magnitude(source)));
}

export const bigIntegerClasses: JavaClasses = {
  'java.math.BigInteger': {
    type: BigInteger,
    create: createInteger,
    statics: {
      valueOf: (value: unknown) => new BigInteger(longOf(value)),
      ZERO: new BigInteger(0n),
      ONE: new BigInteger(1n),
      TEN: new BigInteger(10n),
    },
  },
};
