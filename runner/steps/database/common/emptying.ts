import type { Table } from '../../../databases/table.js';
import { failed } from '../../../errors.js';
import { sameName } from '../../../kettle/transformation.js';
import type { Step } from '../../../transformation/step.js';

/** Copies of a step that empties its table must agree on when. */
export function emptyingAffinity(step: string): string {
  return `the emptying of the table of "${step}"`;
}

/**
 * Empties a table once, before any copy of the step writes to it. With no rows, `onEmpty`
 * decides, and the table is left until the rest of the run has succeeded.
 */
export async function emptyBeforeWriting(step: Step, table: Table): Promise<void> {
  const { run, copy } = step;
  const state = run.shared(emptyingAffinity(step.name), () => ({
    emptying: undefined as Promise<void> | undefined,
    copiesWithoutRows: 0,
  }));
  table.database.usesTransactions = true;
  // Other copies have their own connections, which would wait for the lock until a commit.
  if (await step.input.hasRows()) return (state.emptying ??= empty(step, table, copy.count > 1));
  if (++state.copiesWithoutRows < copy.count) return;

  const kept = `no rows came, so the table ${table.name} was left as it was`;
  if (run.options.onEmpty === 'fail') throw failed(kept);
  if (run.options.onEmpty === 'skip') return step.log.warn(kept);
  if (step.hasDependents || isWrittenByOthers(step)) return empty(step, table, true);
  run.onFinish(() => run.signal.aborted || empty(step, table, true));
}

function empty({ run }: Step, table: Table, commits: boolean): Promise<void> {
  const { database } = table;
  // Kettle deletes in a shared transaction. So must we, where TRUNCATE would commit it.
  const truncatesSafely = run.options.atomic && database.dialect.rollsBackDefinitions;
  return database.inTurn(async () => {
    await table.empty(database.isShared && !truncatesSafely ? 'DELETE FROM' : 'TRUNCATE TABLE');
    if (commits && !database.isShared) await database.commit();
  });
}

/** Emptying at the end would then wipe out what they wrote. */
function isWrittenByOthers({ run, element, variables }: Step): boolean {
  const own = variables.expand(element.text('table'));
  return run.transformation.steps.some(({ element: other }) => {
    const table = variables.expand(other.text('table') || other.text('lookup/table'));
    return other !== element && sameName(table, own);
  });
}
