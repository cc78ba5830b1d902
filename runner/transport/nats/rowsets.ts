import { randomUUID } from 'node:crypto';
import { AckPolicy, headers, nanos, type JsMsg } from 'nats';
import type { CreditMessage, FrameMessage } from '../carrier.js';
import type { CarrierContext } from './carrier-context.js';

const SEQUENCE_HEADER = 'Samovar-Frame';

/** Few enough that the server never takes this client for a slow consumer. */
const FRAMES_A_PULL = 32;

/** A count of a rowset's frames: those that the reader took, or that the stream accepted. */
interface Tally {
  rowset: number;
  frames: number;
}

interface Incoming {
  /** Frames that the step has yet to take. They stay in the stream until it has. */
  held: { sequence: number; message: JsMsg }[];
  arrived: number;
  stored: number;
  stalledSeconds: number;
}

/** Carries a fragment's frames through the attempt's stream, and its credits beside it. */
export class Rowsets {
  readonly #context: CarrierContext;
  readonly #incoming = new Map<number, Incoming>();
  /** The latest tally for each rowset and its subject, to be told again at each tick. */
  readonly #tallies = new Map<number, [string, Tally]>();

  constructor(context: CarrierContext) {
    this.#context = context;
    const { attempt, fragment } = context;
    attempt.listen<Tally>(attempt.subject('taken', fragment), ({ rowset, frames }) => {
      context.deliver({ kind: 'credit', rowset, frames });
    });
    attempt.listen<Tally>(attempt.subject('stored', fragment), ({ rowset, frames }) => {
      this.#incomingOf(rowset).stored = frames;
    });
  }

  async consume(): Promise<void> {
    const { attempt, fragment, timeouts } = this.#context;
    const { consumers } = await attempt.manager();
    // A work queue takes one consumer for a subject, so a second copy of a fragment is refused.
    const { name } = await consumers.add(attempt.stream, {
      durable_name: `fragment-${fragment}-${randomUUID()}`,
      filter_subject: attempt.subject('rows', fragment, '*'),
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(timeouts.silenceSeconds * 1000),
      max_ack_pending: -1,
      mem_storage: true,
    });
    const consumer = await attempt.client.consumers.get(attempt.stream, name);
    const callback = (message: JsMsg) => this.#receive(message);
    await consumer.consume({ max_messages: FRAMES_A_PULL, callback });
  }

  /** A publish is never tried again: that could reorder frames. */
  send({ rowset, to, sequence, bytes }: FrameMessage): void {
    const { attempt } = this.#context;
    const options = { headers: headers() };
    options.headers.set(SEQUENCE_HEADER, String(sequence));
    this.#context.attend('send rows', async () => {
      await attempt.client.publish(attempt.subject('rows', to, rowset), bytes, options);
      this.#tallies.set(rowset, [attempt.subject('stored', to), { rowset, frames: sequence }]);
    });
  }

  /** The frames leave the stream before the writer hears, so it never holds more than the window. */
  grant({ rowset, to, frames }: CreditMessage): void {
    const { attempt } = this.#context;
    const incoming = this.#incomingOf(rowset);
    const taken = incoming.held.filter(({ sequence }) => sequence <= frames);
    incoming.held = incoming.held.filter(({ sequence }) => sequence > frames);
    this.#context.attend('acknowledge rows', async () => {
      await Promise.all(taken.map(({ message }) => message.ackAck()));
      if (frames <= (this.#tallies.get(rowset)?.[1].frames ?? 0)) return;
      this.#tallies.set(rowset, [attempt.subject('taken', to), { rowset, frames }]);
      attempt.tell(...this.#tallies.get(rowset)!);
    });
  }

  tick(): void {
    const { attempt, timeouts } = this.#context;
    for (const [subject, tally] of this.#tallies.values()) attempt.tell(subject, tally);
    for (const incoming of this.#incoming.values()) {
      for (const { message } of incoming.held) message.working();
      // With no later frame to show the gap, the reader would wait for ever.
      if (
        incoming.stored > incoming.arrived &&
        ++incoming.stalledSeconds > timeouts.silenceSeconds
      ) {
        this.#failForGap(incoming);
      }
    }
  }

  #receive(message: JsMsg): void {
    const rowset = Number(message.subject.split('.').at(-1));
    const sequence = Number(message.headers?.get(SEQUENCE_HEADER));
    const incoming = this.#incomingOf(rowset);
    if (sequence > incoming.arrived + 1) return this.#failForGap(incoming);
    incoming.held.push({ sequence, message });
    if (sequence > incoming.arrived)
      Object.assign(incoming, { arrived: sequence, stalledSeconds: 0 });
    // The data lies in the client's own buffer, which cannot be transferred.
    this.#context.deliver({ kind: 'frame', rowset, bytes: new Uint8Array(message.data) });
  }

  #failForGap({ arrived }: Incoming): void {
    this.#context.fail(`rows were lost in NATS: frame ${arrived + 1} never came`);
  }

  #incomingOf(rowset: number): Incoming {
    if (!this.#incoming.has(rowset)) {
      this.#incoming.set(rowset, { held: [], arrived: 0, stored: 0, stalledSeconds: 0 });
    }
    return this.#incoming.get(rowset)!;
  }
}
