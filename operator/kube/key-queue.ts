const FIRST_BACKOFF_MS = 200;
const LONGEST_BACKOFF_MS = 15_000;

export interface QueueOptions {
  /** Gives the milliseconds after which the key is wanted again, if it is. */
  work: (key: string) => Promise<number | undefined>;
  onError: (key: string, error: unknown) => void;
  workers: number;
}

/** Works on keys in order, never on one twice at once, and again with back-off after an error. */
export class KeyQueue {
  readonly #options: QueueOptions;
  readonly #waiting = new Set<string>();
  readonly #working = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #failures = new Map<string, number>();
  #signal?: AbortSignal;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  /** Keys that were added earlier wait until now. */
  start(signal: AbortSignal): void {
    this.#signal = signal;
    this.#dispatch();
  }

  add(key: string): void {
    this.#waiting.add(key);
    this.#dispatch();
  }

  #dispatch(): void {
    if (!this.#signal || this.#signal.aborted) return;
    for (const key of this.#waiting) {
      if (this.#working.size >= this.#options.workers) return;
      if (!this.#working.has(key)) void this.#work(key);
    }
  }

  async #work(key: string): Promise<void> {
    this.#waiting.delete(key);
    this.#working.add(key);
    clearTimeout(this.#timers.get(key));
    this.#timers.delete(key);
    const delay = await this.#attempt(key);
    if (delay !== undefined) this.#timers.set(key, setTimeout(() => this.add(key), delay).unref());
    this.#working.delete(key);
    this.#dispatch();
  }

  async #attempt(key: string): Promise<number | undefined> {
    try {
      const delay = await this.#options.work(key);
      this.#failures.delete(key);
      return delay;
    } catch (error) {
      const failures = this.#failures.get(key) ?? 0;
      this.#failures.set(key, failures + 1);
      this.#options.onError(key, error);
      return Math.min(FIRST_BACKOFF_MS * 2 ** failures, LONGEST_BACKOFF_MS);
    }
  }
}
