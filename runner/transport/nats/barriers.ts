import type { Barrier } from '../link.js';
import type { Attempt } from './attempt.js';
import type { CarrierContext } from './carrier-context.js';
import { LEADER, RollCall } from './roll-call.js';

const BARRIERS: Barrier[] = ['initialised', 'drained'];

interface Heartbeat {
  fragment: number;
  /** How many the fragment has reached; from the leader, how many all have passed. */
  barriers: number;
}

/** Heartbeats, and the barriers that ride on them. Each tells the whole state of its sender. */
export class Barriers {
  readonly #context: CarrierContext;
  readonly #attempt: Attempt;
  readonly #leads: boolean;
  readonly #rollCall: RollCall;
  #reached = 0;
  #passed = 0;
  #isDeciding = false;

  constructor(context: CarrierContext) {
    const { attempt, fragment, fragmentCount, timeouts } = context;
    this.#context = context;
    this.#attempt = attempt;
    this.#leads = fragment === LEADER;
    this.#rollCall = new RollCall(fragment, fragmentCount, timeouts);
    const subject = attempt.subject(this.#leads ? 'to-leader' : 'from-leader');
    attempt.listen<Heartbeat>(subject, (heartbeat) => this.#hear(heartbeat));
    this.#beat();
  }

  get areAllPassed(): boolean {
    return this.#passed === BARRIERS.length;
  }

  reach(barrier: Barrier): void {
    this.#reached = BARRIERS.indexOf(barrier) + 1;
    if (this.#leads) this.#advance();
    else this.#beat();
  }

  tick(): void {
    this.#beat();
    const trouble = this.#rollCall.tick();
    if (trouble) this.#context.fail(trouble);
  }

  #hear({ fragment, barriers }: Heartbeat): void {
    // A newcomer has missed what was said before it listened.
    if (this.#rollCall.hear(fragment, barriers)) this.#beat();
    this.#advance();
  }

  #advance(): void {
    const isOpen = Math.min(this.#reached, this.#rollCall.barriers) > this.#passed;
    if (!isOpen || this.#isDeciding) return;
    if (!this.#leads || BARRIERS[this.#passed] !== 'drained') return this.#pass();
    this.#isDeciding = true;
    this.#context.attend('record that all rows have drained', async () => {
      if ((await this.#attempt.decide('finishing')) === 'finishing') this.#pass();
      else this.#context.fail('the attempt was abandoned before it could finish');
    });
  }

  #pass(): void {
    this.#context.deliver({ kind: 'passed', barrier: BARRIERS[this.#passed++] });
    if (this.#leads) this.#beat();
  }

  #beat(): void {
    const subject = this.#attempt.subject(this.#leads ? 'from-leader' : 'to-leader');
    const barriers = this.#leads ? this.#passed : this.#reached;
    this.#attempt.tell(subject, { fragment: this.#context.fragment, barriers } satisfies Heartbeat);
  }
}
