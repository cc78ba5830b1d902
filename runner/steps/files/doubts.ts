import { describeFailure, failed, type Place } from '../../errors.js';
import type { Step } from '../../transformation/step.js';

export type Doubt = (cause: string, line?: number) => void;

/** Reports what may be a misreading of one file: a warning for each cause, or under `strict` an error. */
export function doubtsAbout(step: Step, file: string): Doubt {
  const told = new Set<string>();
  return (cause, line) => {
    if (told.has(cause)) return;
    told.add(cause);
    const place: Place = { file, line };
    if (step.run.options.strict) throw failed(cause, place);
    step.log.warn(describeFailure({ ...place, code: 'Failed', cause }));
  };
}
