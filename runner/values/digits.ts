/** The magnitude 0.`digits` × 10^`point`. Zero has no digits, and no others start or end in 0. */
export interface Digits {
  readonly digits: string;
  readonly point: number;
}

const NO_DIGITS: Digits = { digits: '', point: 0 };
const ZERO = 48;

export function createDigits(text: string, point: number): Digits {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) === ZERO) start++;
  while (start < end && text.charCodeAt(end - 1) === ZERO) end--;
  return start === end ? NO_DIGITS : { digits: text.slice(start, end), point: point - start };
}

export function digitsOfWhole(magnitude: number | bigint, scale = 0): Digits {
  const text = String(magnitude);
  return createDigits(text, text.length - scale);
}

/** Java prints a whole double below 2^63 with more digits than are needed to tell it apart. */
function digitsOfLargeWhole(magnitude: number): Digits {
  const exact = BigInt(magnitude);
  const spareBits = Math.max(0, exact.toString(2).length - 55);
  const dropped = String(2 ** spareBits).length - 1;
  const unit = 10n ** BigInt(dropped);
  return digitsOfWhole((exact + unit / 2n) / unit, -dropped);
}

function readExponential(text: string): Digits {
  const mark = text.indexOf('e');
  return createDigits(text[0] + text.slice(2, mark), Number(text.slice(mark + 1)) + 1);
}

/** The digits that Java prints for a finite magnitude. */
export function digitsOfDouble(magnitude: number): Digits {
  if (magnitude >= 2 ** 53 && magnitude < 2 ** 63) return digitsOfLargeWhole(magnitude);
  return readExponential(magnitude.toExponential());
}

/** Whether the binary value lies above (1), on (0) or below (-1) the digits printed for it. */
function sideOfPrinted(magnitude: number, { digits }: Digits): number {
  const exact = readExponential(magnitude.toExponential(100)).digits;
  if (exact === digits) return 0;
  return exact > digits ? 1 : -1;
}

function roundsUp(value: Digits, keep: number, double: number | undefined): boolean {
  const { digits } = value;
  if (digits[keep] !== '5' || digits.length > keep + 1) return digits[keep] >= '5';
  // Java prints such a double as 5.0E-4, and the trailing zero makes it round down.
  if (keep === 0 && double !== undefined && double < 1e-3) return false;
  const side = double === undefined ? 0 : sideOfPrinted(double, value);
  if (side !== 0) return side > 0;
  return keep > 0 && digits.charCodeAt(keep - 1) % 2 === 1;
}

/** Keeps `keep` digits, half to even. The double that they came from, if any, settles a tie. */
export function roundDigits(value: Digits, keep: number, double?: number): Digits {
  const { digits, point } = value;
  if (keep >= digits.length) return value;
  if (keep < 0) return NO_DIGITS;
  if (!roundsUp(value, keep, double)) return createDigits(digits.slice(0, keep), point);
  let last = keep - 1;
  while (last >= 0 && digits[last] === '9') last--;
  if (last < 0) return { digits: '1', point: point + 1 };
  return { digits: digits.slice(0, last) + (Number(digits[last]) + 1), point };
}

/** Java's `Double.toString`. */
export function doubleToString(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const magnitude = Math.abs(value);
  if (magnitude >= 1e-3 && magnitude < 1e7) {
    return Number.isInteger(value) ? `${value}.0` : String(value);
  }
  const { digits, point } = digitsOfDouble(magnitude);
  return `${value < 0 ? '-' : ''}${digits[0]}.${digits.slice(1) || '0'}E${point - 1}`;
}
