import { Worker } from 'node:worker_threads';
import { messageOf } from '../../errors.js';
import { CarriedLink } from '../carried-link.js';
import { lostStop, buffersOf, type FromCarrier } from '../carrier.js';
import type { NatsLinkSettings, ToNatsCarrier } from './carrier-context.js';

/** How long a link that closes waits for a server that does not answer. */
const CLOSE_MS = 5000;

/** A link through JetStream. It has a thread and a connection of its own, and must be closed. */
export class NatsLink extends CarriedLink {
  readonly #thread: Worker;
  readonly #exited: Promise<unknown>;

  constructor(thread: Worker) {
    super((message) => thread.postMessage(message, buffersOf(message)));
    this.#thread = thread;
    this.#exited = new Promise((resolve) => thread.once('exit', resolve));
    thread.on('message', (message: FromCarrier) => this.hear(message));
    thread.on('error', (error) => this.hear({ kind: 'stop', stop: lostStop(messageOf(error)) }));
  }

  /** For `Attempt.watchProgress`. It is sent as JSON, and not stored. */
  publishProgress(metrics: unknown): void {
    this.#thread.postMessage({ kind: 'progress', metrics } satisfies ToNatsCarrier);
  }

  async close(): Promise<void> {
    this.#thread.postMessage({ kind: 'close' } satisfies ToNatsCarrier);
    const timer = setTimeout(() => void this.#thread.terminate(), CLOSE_MS);
    await this.#exited;
    clearTimeout(timer);
  }
}

/** It connects in the background. Any trouble, then or later, is heard as an error stop. */
export function openNatsLink(settings: NatsLinkSettings): NatsLink {
  const script = new URL('./carrier-thread.js', import.meta.url);
  return new NatsLink(new Worker(script, { workerData: settings }));
}
