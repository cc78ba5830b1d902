import type { EtlJob } from '../../api/etljob.js';
import { ANNOTATIONS } from '../../api/names.js';

export interface Claim {
  names: string[];
  /** Absent once the locks are held. */
  waitingSince?: string;
}

export interface Blocker {
  lock: string;
  /** The name of the EtlJob. */
  job: string;
  holds: boolean;
}

/** An EtlJob that the operator has yet to see has waited since it was made. */
export function claimOf({ spec, status, metadata }: EtlJob): Claim | undefined {
  const isHeld = metadata.annotations?.[ANNOTATIONS.hold] !== undefined;
  const isUnseen = !status.phase && spec.locks && !spec.suspend && !isHeld;
  return isUnseen ? { names: spec.locks!, waitingSince: metadata.creationTimestamp } : status.locks;
}

/** Who holds and who waits for each named lock. It is rebuilt from status when the operator starts. */
export class Locks {
  readonly #wake: (key: string) => void;
  readonly #claims = new Map<string, Claim>();

  constructor(wake: (key: string) => void) {
    this.#wake = wake;
  }

  /** A rival that holds one of the locks, or else one that has waited longer for one. */
  blockerOf(key: string, { names, waitingSince }: Required<Claim>): Blocker | undefined {
    const isAhead = (other: string, since: string) =>
      (Date.parse(since) - Date.parse(waitingSince) || (other < key ? -1 : 1)) < 0;
    let blocker: Blocker | undefined;
    for (const [other, claim] of this.#rivals(key, names)) {
      const lock = claim.names.find((name) => names.includes(name))!;
      const found = { lock, job: other.split('/')[1], holds: !claim.waitingSince };
      if (!claim.waitingSince) return found;
      if (isAhead(other, claim.waitingSince)) blocker ??= found;
    }
    return blocker;
  }

  /** Notes an EtlJob's claim, and if it has changed, wakes those that waited behind it. */
  record(key: string, claim?: Claim): void {
    const earlier = this.#claims.get(key);
    if (claim) this.#claims.set(key, claim);
    else this.#claims.delete(key);
    if (!earlier || JSON.stringify(earlier) === JSON.stringify(claim)) return;
    for (const [other, { waitingSince }] of this.#rivals(key, earlier.names)) {
      if (waitingSince) this.#wake(other);
    }
  }

  #rivals(key: string, names: string[]): [string, Claim][] {
    const namespace = `${key.split('/')[0]}/`;
    return [...this.#claims].filter(
      ([other, claim]) =>
        other !== key &&
        other.startsWith(namespace) &&
        claim.names.some((name) => names.includes(name)),
    );
  }
}
