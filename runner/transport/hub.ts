import type { FromCarrier, ToCarrier } from './carrier.js';

/** The carrier between fragments in one process: it passes messages on, and counts barriers. */
export class Hub {
  readonly #fragmentCount: number;
  readonly #deliver: (fragment: number, message: FromCarrier) => void;
  readonly #arrivals = { initialised: 0, drained: 0 };

  constructor(fragmentCount: number, deliver: (fragment: number, message: FromCarrier) => void) {
    this.#fragmentCount = fragmentCount;
    this.#deliver = deliver;
  }

  carry(message: ToCarrier): void {
    if (message.kind === 'frame' || message.kind === 'credit') {
      this.#deliver(message.to, message);
    } else if (message.kind === 'stop') {
      this.#tellAll(message);
    } else if (++this.#arrivals[message.barrier] === this.#fragmentCount) {
      this.#tellAll({ kind: 'passed', barrier: message.barrier });
    }
  }

  #tellAll(message: FromCarrier): void {
    for (let fragment = 0; fragment < this.#fragmentCount; fragment++) {
      this.#deliver(fragment, message);
    }
  }
}
