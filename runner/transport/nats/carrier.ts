import { lostStop, type FromCarrier } from '../carrier.js';
import type { Stop } from '../link.js';
import { describeNatsError, type Attempt } from './attempt.js';
import { Barriers } from './barriers.js';
import type { CarrierContext, NatsLinkSettings, ToNatsCarrier } from './carrier-context.js';
import type { Timeouts } from './roll-call.js';
import { Rowsets } from './rowsets.js';

const DEFAULT_TIMEOUTS: Timeouts = { startSeconds: 300, silenceSeconds: 20 };
const TICK_MS = 1000;

/** One fragment's dealings with NATS. It needs a thread that runs no steps, to keep time. */
export class NatsCarrier implements CarrierContext {
  readonly attempt: Attempt;
  readonly fragment: number;
  readonly fragmentCount: number;
  readonly timeouts: Timeouts;
  readonly deliver: (message: FromCarrier) => void;
  readonly #barriers: Barriers;
  readonly #rowsets: Rowsets;
  readonly #announcements: Promise<unknown>[] = [];
  #hasFailed = false;

  constructor(attempt: Attempt, settings: NatsLinkSettings, deliver: NatsCarrier['deliver']) {
    this.attempt = attempt;
    this.fragment = settings.fragment;
    this.fragmentCount = settings.fragmentCount;
    this.timeouts = { ...DEFAULT_TIMEOUTS, ...settings.timeouts };
    this.deliver = deliver;
    this.#rowsets = new Rowsets(this);
    this.#barriers = new Barriers(this);
  }

  async start(): Promise<void> {
    void this.attempt.connection.closed().then(() => this.fail('the connection to NATS was lost'));
    setInterval(() => this.#tick(), TICK_MS);
    const stops = this.attempt.watchStops((stop) => this.deliver({ kind: 'stop', stop }));
    try {
      await Promise.all([stops, this.#rowsets.consume()]);
    } catch (error) {
      this.fail(`could not join the attempt in NATS: ${describeNatsError(error)}`);
    }
  }

  carry(message: Exclude<ToNatsCarrier, { kind: 'close' }>): void {
    switch (message.kind) {
      case 'frame':
        return this.#rowsets.send(message);
      case 'credit':
        return this.#rowsets.grant(message);
      case 'reach':
        return this.#barriers.reach(message.barrier);
      case 'stop':
        return this.#announce(message.stop);
      case 'progress': {
        const news = { fragment: this.fragment, metrics: message.metrics };
        return this.attempt.tell(this.attempt.subject('progress'), news);
      }
    }
  }

  fail(cause: string): void {
    // Past the last barrier a fragment needs no one, and must not be torn from its commit.
    if (this.#hasFailed || this.#barriers.areAllPassed) return;
    this.#hasFailed = true;
    const stop = lostStop(cause);
    this.deliver({ kind: 'stop', stop });
    this.#announce(stop);
  }

  attend(what: string, work: () => Promise<unknown>): void {
    work().catch((error: unknown) => {
      const isLost = this.attempt.connection.isClosed();
      const cause = isLost ? 'the connection to NATS was lost' : describeNatsError(error);
      this.fail(`could not ${what}: ${cause}`);
    });
  }

  /** Waits until the server has what the other fragments must still hear. */
  async flush(): Promise<void> {
    await Promise.allSettled([...this.#announcements, this.attempt.connection.flush()]);
  }

  #announce(stop: Stop): void {
    // If it cannot be told, the others learn of it from this fragment's silence.
    this.#announcements.push(this.attempt.stop(stop).catch(() => undefined));
  }

  #tick(): void {
    if (this.attempt.connection.isClosed()) return;
    this.#barriers.tick();
    this.#rowsets.tick();
  }
}
