/** A condition variable: waiters sleep until `notify`, and fail once the signal is aborted. */
export class Wakeup {
  readonly #signal: AbortSignal;
  #waiters: (() => void)[] = [];

  constructor(signal: AbortSignal) {
    this.#signal = signal;
    signal.addEventListener('abort', () => this.notify(), { once: true });
  }

  notify(): void {
    const waiters = this.#waiters;
    this.#waiters = [];
    for (const wake of waiters) wake();
  }

  async until(condition: () => boolean): Promise<void> {
    this.#signal.throwIfAborted();
    while (!condition()) {
      await new Promise<void>((wake) => this.#waiters.push(wake));
      this.#signal.throwIfAborted();
    }
  }
}
