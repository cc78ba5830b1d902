import { Database } from '../../../databases/database.js';
import { resolveTarget, type Target } from '../../../databases/target.js';
import type { Run, Step } from '../../../transformation/step.js';
import { sharesTransactions, TRANSACTIONS } from './affinity.js';

/** One connection and one transaction for each database, which the run commits at its end. */
class Transactions {
  readonly #run: Run;
  readonly #databases = new Map<string, Promise<Database>>();

  constructor(run: Run) {
    this.#run = run;
    run.onCommit(() => this.#commit());
  }

  join(target: Target): Promise<Database> {
    const { name, protocol, host, port, database, user, traits } = target;
    // Two names for one database must not wait for each other's locks.
    const same = [protocol, host, port, database, user, traits, [...target.options].sort()];
    const key = this.#run.options.atomic ? JSON.stringify(same) : name.toLowerCase();
    if (!this.#databases.has(key)) this.#databases.set(key, this.#open(target));
    return this.#databases.get(key)!;
  }

  async #open(target: Target): Promise<Database> {
    const database = await openFor(this.#run, target);
    database.isShared = database.usesTransactions = true;
    return database;
  }

  async #commit(): Promise<void> {
    // A run that was cut short has written only a part, which closing has rolled back.
    if (this.#run.signal.aborted) return;
    for (const opening of this.#databases.values()) await (await opening).commit();
  }
}

async function openFor(run: Run, target: Target): Promise<Database> {
  const database = await Database.open(target, run.signal);
  run.onClose(() => database.close());
  return database;
}

function transactionsOf(run: Run): Transactions {
  return run.shared(TRANSACTIONS, () => new Transactions(run));
}

/** For `ChildRequest.shared`: lets a child transformation work in its parent's transactions. */
export function transactionsForChild(run: Run): [string, unknown] {
  return [TRANSACTIONS, transactionsOf(run)];
}

/** The step's own connection, or the run's shared one. It is closed when the run ends. */
export function connectStep({ run, variables }: Step, name: string): Promise<Database> {
  const { transformation, options } = run;
  const target = resolveTarget(name, { root: transformation.element, variables, options });
  return sharesTransactions(run) ? transactionsOf(run).join(target) : openFor(run, target);
}
