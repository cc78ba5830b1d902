import type { FromCarrier, ToCarrier } from '../carrier.js';
import type { Attempt } from './attempt.js';
import type { NatsAccess } from './connect.js';
import type { Timeouts } from './roll-call.js';

export interface NatsLinkSettings {
  access: NatsAccess;
  /** The id of an attempt whose stream has been created. */
  attempt: string;
  fragment: number;
  fragmentCount: number;
  timeouts?: Partial<Timeouts>;
}

export type ToNatsCarrier = ToCarrier | { kind: 'progress'; metrics: unknown } | { kind: 'close' };

/** What the parts of the carrier's thread have in common. */
export interface CarrierContext {
  readonly attempt: Attempt;
  readonly fragment: number;
  readonly fragmentCount: number;
  readonly timeouts: Timeouts;
  /** Tells the thread that runs the steps. */
  deliver(message: FromCarrier): void;
  /** Stops this fragment with an error, and the others if they can be reached. */
  fail(cause: string): void;
  /** Does work in the background, and fails if it does. `what` follows "could not". */
  attend(what: string, work: () => Promise<unknown>): void;
}
