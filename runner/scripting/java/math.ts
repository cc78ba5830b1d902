import { createHash, randomUUID } from 'node:crypto';
import { roundToInteger } from '../../values/integer.js';
import { constructible, type JavaClasses } from './class.js';
import { JavaException } from './exceptions.js';
import { arithmetic, negate } from './operators.js';
import { doubleOf, hashOf, intOf, JavaDouble, JavaFloat, longOf, numberOf } from './values.js';

function roundHalfEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

const SAME_IN_JAVASCRIPT = [
  ...(['sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'atan2', 'sinh', 'cosh', 'tanh'] as const),
  ...(['sqrt', 'cbrt', 'pow', 'exp', 'log', 'log10', 'log1p', 'expm1', 'hypot'] as const),
  ...(['floor', 'ceil', 'random'] as const),
];

const DOUBLE_FUNCTIONS: Record<string, (...values: number[]) => number> = {
  ...Object.fromEntries(SAME_IN_JAVASCRIPT.map((name) => [name, Math[name].bind(Math)])),
  rint: roundHalfEven,
  signum: Math.sign,
  toRadians: (degrees) => (degrees / 180) * Math.PI,
  toDegrees: (radians) => (radians * 180) / Math.PI,
};

/** The methods of Math that give a double whatever they are given. */
export const DOUBLE_FUNCTION_NAMES = Object.keys(DOUBLE_FUNCTIONS);

const lesser = <T>(a: T, b: T) => (a < b ? a : b);
const greater = <T>(a: T, b: T) => (a > b ? a : b);
const floorDiv = (a: bigint, b: bigint) => (a - floorMod(a, b)) / b;
const floorMod = (a: bigint, b: bigint) => ((a % b) + b) % b;
const wholeOperation = (operate: (a: bigint, b: bigint) => bigint) =>
  arithmetic((a, b) => Number(operate(longOf(a), longOf(b))), operate, { divides: true });

const MATH = {
  ...Object.fromEntries(
    Object.entries(DOUBLE_FUNCTIONS).map(([name, calculate]) => [
      name,
      (...args: unknown[]) => new JavaDouble(calculate(...args.map(numberOf))),
    ]),
  ),
  PI: doubleOf(Math.PI),
  E: doubleOf(Math.E),
  abs: (value: unknown) => (1 / numberOf(value) < 0 ? negate(value) : value),
  min: arithmetic(Math.min, lesser),
  max: arithmetic(Math.max, greater),
  floorDiv: wholeOperation(floorDiv),
  floorMod: wholeOperation(floorMod),
  round(value: unknown) {
    const rounded = roundToInteger(numberOf(value));
    return value instanceof JavaDouble && !(value instanceof JavaFloat)
      ? BigInt(rounded)
      : intOf(doubleOf(rounded));
  },
};

const MULTIPLIER = 0x5deece66dn;

/** The generator that Java specifies, so that a seed gives the same numbers. */
class Random {
  #seed = 0n;

  constructor(seed: unknown = Math.random() * 2 ** 48) {
    this.setSeed(seed);
  }

  #next(bits: number): number {
    this.#seed = BigInt.asUintN(48, this.#seed * MULTIPLIER + 11n);
    return intOf(this.#seed >> BigInt(48 - bits));
  }

  setSeed(seed: unknown): void {
    this.#seed = longOf(seed) ^ MULTIPLIER;
  }

  nextInt(limit?: unknown): number {
    if (limit === undefined) return this.#next(32);
    const bound = intOf(limit);
    if (bound <= 0) throw new JavaException('IllegalArgumentException', 'bound must be positive');
    if ((bound & (bound - 1)) === 0) return Math.floor((this.#next(31) / 2 ** 31) * bound);
    for (;;) {
      const drawn = this.#next(31);
      if (drawn - (drawn % bound) + bound <= 2 ** 31) return drawn % bound;
    }
  }

  nextLong(): bigint {
    return BigInt.asIntN(64, (BigInt(this.#next(32)) << 32n) + BigInt(this.#next(32)));
  }

  nextBoolean(): boolean {
    return this.#next(1) !== 0;
  }

  nextFloat(): JavaFloat {
    return new JavaFloat(this.#next(24) / 2 ** 24);
  }

  nextDouble(): JavaDouble {
    return new JavaDouble((this.#next(26) * 2 ** 27 + this.#next(27)) / 2 ** 53);
  }
}

class Uuid {
  readonly #text: string;

  constructor(text: string) {
    if (!/^[\da-f]+(-[\da-f]+){4}$/i.test(text)) {
      throw new JavaException('IllegalArgumentException', `Invalid UUID string: ${text}`);
    }
    this.#text = text.toLowerCase();
  }

  equals(other: unknown): boolean {
    return other instanceof Uuid && other.#text === this.#text;
  }

  hashCode(): number {
    const bits = BigInt(`0x${this.#text.replaceAll('-', '')}`);
    return hashOf(BigInt.asIntN(64, bits ^ (bits >> 64n)));
  }

  toString(): string {
    return this.#text;
  }
}

function nameUUIDFromBytes(name: Int8Array): Uuid {
  const bytes = createHash('md5').update(name).digest();
  bytes[6] = (bytes[6] & 0x0f) | 0x30;
  bytes[8] = (bytes[8] & 0x3f) | 0x80;
  return new Uuid(bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'));
}

export const mathClasses: JavaClasses = {
  'java.lang.Math': { statics: MATH },
  'java.lang.StrictMath': { statics: MATH },
  'java.util.Random': constructible(Random),
  'java.util.UUID': {
    type: Uuid,
    statics: {
      randomUUID: () => new Uuid(randomUUID()),
      fromString: (text: string) => new Uuid(text),
      nameUUIDFromBytes,
    },
  },
};
