import { withDatabase, type Database } from '../../databases/database.js';
import { validateConnection } from '../../databases/target.js';
import type { EntryDeclaration } from '../../job/declaration.js';
import type { Entry } from '../../job/entry.js';
import { text, type Settings, type Shape } from '../../kettle/settings.js';

interface DatabaseEntry<S extends Shape> extends Omit<
  EntryDeclaration,
  'settings' | 'run' | 'validate'
> {
  settings: S;
  run(entry: Entry<Settings<S>>, database: Database): Promise<boolean>;
}

/** An entry that works on the database that its `<connection>` names. */
export function defineDatabaseEntry<const S extends Shape>(
  own: DatabaseEntry<S>,
): EntryDeclaration<Settings<S> & { connection: string }> {
  return {
    ...own,
    settings: { ...own.settings, connection: text('connection') },
    connections: ({ connection }) => [connection],
    validate: (context) =>
      validateConnection(context.settings.connection, { ...context, root: context.job.element }),
    run: (entry) =>
      withConnection(entry, entry.settings.connection, (database) => own.run(entry, database)),
  };
}

export function withConnection<T>(
  { job, variables, options, signal }: Entry,
  name: string,
  work: (database: Database) => Promise<T>,
): Promise<T> {
  return withDatabase(name, { root: job.element, variables, options, signal }, work);
}
