import { describeFailure, type Failure } from '../../../runner/errors.js';
import { SOURCE_ROOT } from '../../../runner/pod/layout.js';
import type { RunFailure } from '../../api/etljob-status.js';

/** `reason` is for the code `Failed`; the other codes are reasons themselves. */
export function toRunFailure({ code, file, ...rest }: Failure, reason: string): RunFailure {
  const inSource = file?.replace(`${SOURCE_ROOT}/`, '');
  return { ...rest, file: inSource, reason: code === 'Failed' ? reason : code };
}

export function describeRunFailure(failure: RunFailure): string {
  return describeFailure({ ...failure, code: 'Failed' });
}
