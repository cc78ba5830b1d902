import { failed } from '../errors.js';
import {
  bigNumberOfDouble,
  bigNumberToDouble,
  createBigNumber,
  type BigNumber,
} from './big-number.js';
import { normaliseInteger, type Integer } from './integer.js';

/** The numbers of Java's rounding modes, and of Kettle's own, which sends ties upward. */
export const ROUNDING = {
  halfCeiling: -1,
  ceiling: 2,
  floor: 3,
  halfUp: 4,
  halfDown: 5,
  halfEven: 6,
  unnecessary: 7,
};

const MAX_PLACES = 10_000;
const POWERS = Array.from({ length: 16 }, (_, power) => Number(`1e${power}`));

export function roundBigNumber(value: BigNumber, places: number, mode: number): BigNumber {
  if (Math.abs(places) > MAX_PLACES) {
    throw failed(`cannot round to ${places} places; the limit is ${MAX_PLACES}`);
  }
  if (mode < ROUNDING.halfCeiling || mode > ROUNDING.unnecessary) {
    throw failed(`${mode} is not the number of a rounding mode`);
  }
  const upward = value.signum() < 0 ? ROUNDING.halfDown : ROUNDING.halfUp;
  return value.setScale(places, mode === ROUNDING.halfCeiling ? upward : mode);
}

/** Rounds the decimal that the double prints as, so 1.005 is a tie. */
export function roundDouble(value: number, places: number, mode: number): number {
  if (!Number.isFinite(value)) return value;
  const scaled = value * POWERS[places];
  const nearest = Math.round(scaled);
  const toNearest =
    mode === ROUNDING.halfCeiling || (mode >= ROUNDING.halfUp && mode <= ROUNDING.halfEven);
  const farFromTie = Math.abs(scaled) < 1e12 && Math.abs(scaled - nearest) < 0.499;
  if (toNearest && farFromTie) return nearest / POWERS[places] + 0;
  return bigNumberToDouble(roundBigNumber(bigNumberOfDouble(value), places, mode));
}

export function roundInteger(value: Integer, places: number, mode: number): Integer {
  if (places >= 0) return value;
  return normaliseInteger(roundBigNumber(createBigNumber(value), places, mode).toBigInt());
}
