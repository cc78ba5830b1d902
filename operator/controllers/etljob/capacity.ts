import type { AttemptRecord, EtlJobStatus } from '../../api/etljob-status.js';

export interface Usage {
  runs: number;
  pods: number;
}

export interface Wish extends Usage {
  /** The pods of one transformation, whose first is up already and waits. */
  isGroup?: boolean;
}

const NOTHING: Usage = { runs: 0, pods: 0 };

export function usageOf({ run, finishedAt }: EtlJobStatus): Usage {
  if (!run || finishedAt || run.resumeAt) return NOTHING;
  return { runs: 1, pods: run.attempts.reduce((sum, attempt) => sum + podsOf(attempt), 0) };
}

/** A pod that waits for its fragments holds no slot, or planners could fill them all. */
function podsOf({ startedAt, fragments, fragmentsStartedAt }: AttemptRecord): number {
  if (fragments) return fragmentsStartedAt ? fragments : 0;
  return startedAt ? 1 : 0;
}

/** The limits on runs and pods at once. It is rebuilt from status when the operator starts. */
export class Capacity {
  readonly limits: Usage;
  readonly #wake: (key: string) => void;
  readonly #used = new Map<string, Usage>();
  /** In the order in which they began to wait. */
  readonly #wishes = new Map<string, Wish>();

  constructor(limits: Usage, wake: (key: string) => void) {
    this.limits = limits;
    this.#wake = wake;
  }

  /** Takes what is wished for, on top of `held`, if there is room for all of it. */
  take(key: string, held: Usage, wish: Wish): boolean {
    this.#used.set(key, held);
    if (!this.#fits(this.#total(), wish)) return false;
    this.#used.set(key, add(held, wish));
    return true;
  }

  /** Notes what an EtlJob's stored status holds and waits for, and wakes those that now fit. */
  record(key: string, held: Usage = NOTHING, wish?: Wish): void {
    if (held.runs > 0) this.#used.set(key, held);
    else this.#used.delete(key);
    if (wish) this.#wishes.set(key, wish);
    else this.#wishes.delete(key);

    let total = this.#total();
    for (const [waiter, wanted] of this.#wishes) {
      if (!this.#fits(total, wanted)) continue;
      total = add(total, wanted);
      this.#wake(waiter);
    }
  }

  #fits(total: Usage, wish: Wish): boolean {
    // Single pods give way to a group, which would otherwise never find room.
    const givesWay = !wish.isGroup && [...this.#wishes.values()].some((one) => one.isGroup);
    const hasPods = !givesWay && total.pods + wish.pods <= this.limits.pods;
    const hasRuns = total.runs + wish.runs <= this.limits.runs;
    return (wish.pods === 0 || hasPods) && (wish.runs === 0 || hasRuns);
  }

  #total(): Usage {
    return [...this.#used.values()].reduce(add, NOTHING);
  }
}

function add(a: Usage, b: Usage): Usage {
  return { runs: a.runs + b.runs, pods: a.pods + b.pods };
}
