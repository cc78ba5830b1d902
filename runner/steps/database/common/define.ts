import type { Database } from '../../../databases/database.js';
import { validateConnection } from '../../../databases/target.js';
import { text, type Settings, type Shape } from '../../../kettle/settings.js';
import type { StepDeclaration } from '../../../transformation/declaration.js';
import type { Step } from '../../../transformation/step.js';
import { transactionAffinity } from './affinity.js';
import { connectStep } from './transactions.js';

type Connected<S extends Shape> = Settings<S> & { connection: string };

interface DatabaseStep<S extends Shape, State> extends Omit<
  StepDeclaration<Settings<S>>,
  'settings' | 'initialise' | 'run'
> {
  settings: S;
  initialise?(step: Step<Settings<S>>, database: Database): State | Promise<State>;
  run(step: Step<Settings<S>>, database: Database, state: State): Promise<void>;
}

/** A step that works on the database that its `<connection>` names. */
export function defineDatabaseStep<const S extends Shape, State = undefined>(
  own: DatabaseStep<S, State>,
): StepDeclaration<Connected<S>, [Database, State]> {
  return {
    ...own,
    settings: { ...own.settings, connection: text('connection') },
    connections: ({ connection }) => [connection],
    validate(context) {
      validateConnection(context.settings.connection, {
        ...context,
        root: context.transformation.element,
      });
      return own.validate?.(context);
    },
    affinity: (context) => [...transactionAffinity(context), ...(own.affinity?.(context) ?? [])],
    async initialise(step) {
      const database = await connectStep(step, step.settings.connection);
      return [database, (await own.initialise?.(step, database)) as State];
    },
    run: (step, [database, state]) => own.run(step, database, state),
  };
}
