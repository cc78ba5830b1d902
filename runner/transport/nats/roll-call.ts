/** Fragment 0 hears every other fragment, and they hear it, so traffic grows only linearly. */
export const LEADER = 0;

export interface Timeouts {
  /** How long a fragment may take to start. */
  startSeconds: number;
  /** How long a fragment that has started may be silent, and a frame on its way. */
  silenceSeconds: number;
}

interface Peer {
  /** Undefined until it is first heard. */
  barriers?: number;
  silentSeconds: number;
}

/**
 * What one fragment knows of those that it hears. Time is counted in ticks and not read from a
 * clock, so that a process which was itself paused does not blame the others.
 */
export class RollCall {
  readonly #peers: Map<number, Peer>;
  readonly #timeouts: Timeouts;

  constructor(fragment: number, fragmentCount: number, timeouts: Timeouts) {
    const all = Array.from({ length: fragmentCount }, (_, peer) => peer);
    const heard = fragment === LEADER ? all.slice(1) : [LEADER];
    this.#peers = new Map(heard.map((peer) => [peer, { silentSeconds: 0 }]));
    this.#timeouts = timeouts;
  }

  /** How many barriers every peer has told of. */
  get barriers(): number {
    return Math.min(...[...this.#peers.values()].map((peer) => peer.barriers ?? 0));
  }

  /** Notes a heartbeat, and says whether it is the peer's first. */
  hear(fragment: number, barriers: number): boolean {
    const peer = this.#peers.get(fragment);
    if (!peer) return false;
    this.#peers.set(fragment, {
      barriers: Math.max(barriers, peer.barriers ?? 0),
      silentSeconds: 0,
    });
    return peer.barriers === undefined;
  }

  /** Lets a second pass, and gives the cause if the attempt must fail. */
  tick(): string | undefined {
    const { startSeconds, silenceSeconds } = this.#timeouts;
    for (const [fragment, peer] of this.#peers) {
      peer.silentSeconds++;
      if (peer.barriers === undefined && peer.silentSeconds > startSeconds) {
        return `fragment ${fragment} did not start within ${startSeconds} s`;
      }
      if (peer.barriers !== undefined && peer.silentSeconds > silenceSeconds) {
        return `fragment ${fragment} was lost: nothing was heard of it for ${silenceSeconds} s`;
      }
    }
    return undefined;
  }
}
