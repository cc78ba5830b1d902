import type { ErrorCode } from '../runner/errors.js';

/** Those of Pan and Kitchen. */
export const EXIT_CODES: Record<ErrorCode, number> = {
  Failed: 1,
  CannotLoad: 7,
  Unsupported: 8,
  Usage: 9,
};
