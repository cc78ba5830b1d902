import { failed } from '../errors.js';
import { readWholeFile } from '../files/operations.js';
import { resolveFile } from '../files/resolve.js';
import type { RunOptions } from '../options.js';
import type { Database } from './database.js';
import type { Parameter } from './dialect.js';
import { statementsOf } from './sql-text.js';

export interface RowCounts {
  updated: number;
  inserted: number;
  deleted: number;
  read: number;
}

export interface ScriptOptions {
  /** Send the text as one statement. */
  whole?: boolean;
  /** For each statement. */
  parameters?: readonly Parameter[];
  /** Hears of a statement that will commit the open transaction. */
  onImplicitCommit?: (verb: string) => void;
}

const DEFINITION_VERBS = ['ALTER', 'CREATE', 'DROP', 'GRANT', 'RENAME', 'TRUNCATE', 'COMMIT'];
const ENDS_TRANSACTION = /(^|;)\s*(COMMIT|ROLLBACK)(\s+(WORK|TRAN|TRANSACTION))?\s*;?$/i;

/** Runs statements in turn. As in Kettle, a statement's first word decides how its rows count. */
export async function runScript(
  database: Database,
  script: string,
  { whole, parameters, onImplicitCommit }: ScriptOptions = {},
): Promise<RowCounts> {
  const { backslashEscapes, rollsBackDefinitions } = database.dialect;
  const counts = { updated: 0, inserted: 0, deleted: 0, read: 0 };
  for (const sql of statementsOf(script, backslashEscapes, whole)) {
    const verb = /^[a-z]*/i.exec(sql)![0].toUpperCase();
    if (verb === 'COMMIT' || (!rollsBackDefinitions && DEFINITION_VERBS.includes(verb))) {
      onImplicitCommit?.(verb);
    }
    const sink = { columns() {}, row: () => void counts.read++ };
    const isCounted = verb === 'SELECT' && !whole;
    const changed = await database.execute({ sql, parameters, sink: isCounted ? sink : undefined });
    if (ENDS_TRANSACTION.test(sql)) database.noteTransactionEnded();
    if (verb === 'INSERT') counts.inserted += changed;
    if (verb === 'UPDATE') counts.updated += changed;
    if (verb === 'DELETE') counts.deleted += changed;
  }
  return counts;
}

export async function readScript(name: string, options: RunOptions): Promise<string> {
  if (name === '') throw failed('it names no SQL file');
  const bytes = await readWholeFile(resolveFile(name, options));
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}
