import type { Entry } from '../../job/entry.js';
import { choice, expandedInteger, group } from '../../kettle/settings.js';

const CONDITIONS = [
  'success_if_no_errors',
  'success_if_errors_less',
  'success_if_error_files_less',
  'success_when_at_least',
] as const;

/** When an entry that works through many files is true. */
export function successRule(limitTag: string) {
  return group({
    condition: choice('success_condition', CONDITIONS, 'success_if_no_errors'),
    limit: expandedInteger(limitTag, 10),
  });
}

type Rule = ReturnType<ReturnType<typeof successRule>['read']>;

/** For entries that try every file, and are true only if none failed. */
export const TRY_ALL = undefined;

/** Counts the files that went well and badly. */
export class Tally {
  done = 0;
  readonly #entry: Entry;
  readonly #rule?: Rule;

  constructor(entry: Entry, rule: Rule | undefined) {
    this.#entry = entry;
    this.#rule = rule;
  }

  /** Works on each item, until there are too many errors. */
  async each<T>(items: Iterable<T>, work: (item: T) => Promise<void>): Promise<void> {
    for (const item of items) {
      this.#entry.signal.throwIfAborted();
      if (this.#isHopeless()) return;
      await work(item).catch((error: unknown) => this.#entry.addError(error));
    }
  }

  get succeeded(): boolean {
    const { errors } = this.#entry.result;
    if (this.#rule?.condition === 'success_when_at_least') return this.done >= this.#rule.limit;
    if (this.#rule?.condition === 'success_if_error_files_less') return errors < this.#rule.limit;
    return errors <= (this.#rule?.condition === 'success_if_errors_less' ? this.#rule.limit : 0);
  }

  #isHopeless(): boolean {
    const { errors } = this.#entry.result;
    if (errors === 0 || !this.#rule || this.#rule.condition === 'success_when_at_least')
      return false;
    return this.#rule.condition === 'success_if_no_errors' || errors >= this.#rule.limit;
  }
}
