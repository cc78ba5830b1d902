// The database form of the Sequence step.
import { nextValues } from '../../databases/sequences.js';
import { validateConnection } from '../../databases/target.js';
import { ValueColumn, type Column } from '../../rows/column.js';
import type { PlanningContext } from '../../transformation/declaration.js';
import type { Step } from '../../transformation/step.js';
import { connectStep } from './common/transactions.js';

interface SequenceSettings {
  connection: string;
  schema: string;
  sequence: string;
}

export function validate(context: PlanningContext<SequenceSettings>): void {
  validateConnection(context.settings.connection, {
    ...context,
    root: context.transformation.element,
  });
}

export async function openSequence(
  step: Step<SequenceSettings>,
): Promise<{ take(count: number): Promise<Column> }> {
  const { connection, schema, sequence } = step.settings;
  const database = await connectStep(step, connection);
  return {
    take: async (count) =>
      new ValueColumn(await database.inTurn(() => nextValues(database, schema, sequence, count))),
  };
}
